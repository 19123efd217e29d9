// What the reader has chosen, and what that lets through.

const state = {
  lang: data.lang,
  view: "digest",
  list: null,
  theme: null,
  breakdown: null,
  thread: threads[0],
  post: null,
  line: null,
  layout: window.innerWidth >= 860 ? "both" : "posts",
  zoom: 1,
  confidence: 0,
  query: "",
  terms: [],
  pattern: null,
  author: "",
  fields: new Set(),
  copiesOnce: false,
  isCorrecting: false,
  editor: null,
};

// Keyboards and phones differ in the apostrophes and quotation marks that they type.
const [APOSTROPHE, QUOTE_MARK] = [/['‘’ʼ`´]/g, /["“”„«»＂]/g];
const searchForm = (text) => text.replace(APOSTROPHE, "'").normalize("NFKC").toLowerCase();
const authors = new Set(posts.map((post) => post.author).filter(Boolean));

function setQuery(query) {
  state.query = query;
  const typed = (query.replace(QUOTE_MARK, '"').match(/"[^"]+"|[^\s"]+/g) ?? []).map((term) => term.replaceAll('"', ""));
  state.terms = typed.map(searchForm);
  const escaped = [...typed, ...state.terms].map((term) => term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replace(APOSTROPHE, APOSTROPHE.source));
  state.pattern = typed.length ? new RegExp(`(${escaped.join("|")})`, "iu") : null;
}

function clearFilters() {
  setQuery("");
  Object.assign(state, { author: "", fields: new Set(), copiesOnce: false, theme: null, confidence: 0 });
}

/** Each filter that is set, in words. */
function activeFilters() {
  const { theme } = state;
  return [
    state.terms.length > 0 && `${t("search")}: ${state.query}`,
    state.author && `${t("author")}: ${state.author}`,
    theme && `${t("theme")}: ${theme.name ?? t("no_theme")}`,
    ...[...state.fields].map((n) => data.fields[n].join(": ")),
    state.copiesOnce && t("copies_once"),
    state.confidence > 0 && `${t("confidence")}: ${percent(state.confidence)}`,
  ].filter(Boolean);
}

const isFiltered = () => activeFilters().length > 0;

const hasTerms = (text) => state.terms.every((term) => text.includes(term));
const postMatches = (post) => !state.terms.length || hasTerms(post.searchText ??= searchForm(post.text));
const lineMatches = (line) => postMatches(line.post) && hasTerms(searchForm(textOf(line)));

/** A test for posts. Two values of one field mean either; different fields must all hold. */
function postFilter() {
  const wanted = new Map();
  for (const n of state.fields) {
    const [name] = data.fields[n];
    wanted.set(name, [...(wanted.get(name) ?? []), n]);
  }
  const choices = [...wanted.values()];
  const part = searchForm(state.author);
  const names = new Set(authors.has(state.author) || !part
    ? [state.author]
    : [...authors].filter((name) => searchForm(name).includes(part)));
  const passes = (post) => (!part || names.has(post.author))
    && (!state.theme || isInTheme(post, state.theme))
    && choices.every((values) => values.some((n) => post.fields.includes(n)));
  if (!state.copiesOnce) return passes;
  const kept = new Set(copySets.map((set) => set.find(passes)));
  return (post) => (post.copies ? kept.has(post) : passes(post));
}

const isSure = (score) => (score ?? 1) >= state.confidence;
const isArgument = (line) => (line.role === "claim" || line.role === "premise") && isSure(line.score);
const hasLink = (line) => Boolean(line.target) && [line.score, line.linkScore, line.target.score].every(isSure);
const linksTo = (line) => line.sources.filter(hasLink);

/** The class that draws a label or link dashed if a model guessed it. */
const origin = (score) => (score === null ? "given" : "guessed");

function originText(line, score) {
  if (score === null) return t(line.corrected ? "corrected" : "given");
  return score < 1 ? t("guessed_at", { value: percent(score) }) : t("guessed");
}

const linkKind = (line) => line.label ?? "link";
