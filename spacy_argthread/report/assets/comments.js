// Comments to read: those of a theme, of a question, of a side or of a search.

import { byId, choice, disclosure, field, fill, h, paged, tag } from "./dom.js";
import { SIDES, report, slice, tools } from "./model.js";
import {
  authorOf,
  commentName,
  fieldList,
  postHref,
  questionName,
  sideTag,
  sidesFigure,
  themeLink,
} from "./parts.js";
import { themeChart, themeFacts, themeSummary } from "./question.js";
import { go, href, hrefWith, route } from "./router.js";
import { isSearching, marked, matches } from "./search.js";
import { language, t } from "./words.js";

const AT_ONCE = 25;
const FEW_FIELDS = 3;
const KINDS = {
  no_theme: (post) => !post.themes.length && !post.isSetAside,
  set_aside: (post) => post.isSetAside,
  checked: (post) => post.isChecked,
};

export function drawComments(how) {
  const theme = report.themes.get(route.params.get("theme"));
  const isInTheme = (post) => !theme || post.themes.includes(theme) || post.subtheme === theme;
  const all = report.posts.filter((post) => post.isComment && isInTheme(post));
  const filters = [
    !theme && questionFilter(),
    sideFilter(),
    !theme && kindFilter(),
    groupFilter(),
  ].filter(Boolean);
  const active = filters.filter(({ chosen }) => chosen);
  const numbers =
    route.params.has("only") && new Set(route.params.get("only").split(".").map(Number));
  const shown = all.filter(
    (post) =>
      matches(post) &&
      (!numbers || numbers.has(post.number)) &&
      active.every(({ chosen }) => chosen.test(post)),
  );
  // Those that were quoted on arrival come first, and stay there while quotes are chosen.
  const quoted = (route.memory.quoted ??= new Set(theme?.typical.map(({ number }) => number)));
  shown.sort((a, b) => quoted.has(b.number) - quoted.has(a.number));
  if (how === "replace" || !route.memory.comments)
    route.memory.comments = { start: 0, end: AT_ONCE };

  const said = [
    isSearching() && `“${route.params.get("q")}”`,
    ...active.map(({ chosen }) => chosen.name),
  ];
  const isFiltered = numbers || said.some(Boolean);
  fill(
    byId("main"),
    h(
      "div.page",
      theme ? themeHeader(theme) : h("h1", t("comments")),
      h("div.filters.screen-only", filters.map(filterControl)),
      h(
        "p.row.note",
        h("span", { id: "n-shown" }, t("n_shown", { n: shown.length, all: all.length })),
        h("span.print-only", said.filter(Boolean).join(" · ")),
        isFiltered &&
          h(
            "a.screen-only",
            { href: href(theme ? { theme: theme.id } : { view: "comments" }) },
            t("clear_filters"),
          ),
      ),
      paged(shown, (post) => commentCard(post, theme), {
        step: AT_ONCE,
        range: route.memory.comments,
      }),
    ),
  );
}

function themeHeader(theme) {
  const { question, parent, subthemes } = theme;
  const section = `question-${report.findings.questions.indexOf(question) + 1}`;
  return h(
    "header.theme-header",
    h(
      "p.trail",
      h("a", { href: href({ section }), dir: "auto" }, questionName(question)),
      parent && [" › ", themeLink(parent)],
    ),
    h("h1", { dir: "auto" }, theme.name),
    themeFacts(theme),
    themeSummary(theme),
    tools.theme?.(theme),
    theme.verdicts && h("div.card", sidesFigure(theme)),
    subthemes.length > 0 && [h("h2", t("subthemes")), h("div.card", themeChart(subthemes))],
  );
}

/** Each option has its `value` in the address, its `name`, and a `test` of a post. */
function filter(key, label, options) {
  const chosen = options.find(({ value }) => String(value) === route.params.get(key));
  return options.length > 1 && { key, label, options, chosen };
}

function questionFilter() {
  return filter(
    "question",
    t("question"),
    report.findings.questions.map((question, n) => ({
      value: n + 1,
      name: questionName(question),
      test: (post) => post.question === question,
    })),
  );
}

function sideFilter() {
  return (
    report.findings.proposal &&
    filter(
      "side",
      t("side"),
      SIDES.map((side) => ({
        value: side,
        name: t(`verdict_${side}`),
        test: (post) => post.verdict === side,
      })),
    )
  );
}

function kindFilter() {
  return filter(
    "show",
    t("show"),
    Object.entries(KINDS).map(([value, test]) => ({ value, name: t(value), test })),
  );
}

function groupFilter() {
  const { compare } = new Intl.Collator(language(), { numeric: true });
  const options = report.fields.map(([column, value], n) => ({
    value: n,
    name: `${column}: ${value}`,
    test: (post) => post.fields.includes(n),
  }));
  return filter(
    "group",
    t("group"),
    options.sort((a, b) => compare(a.name, b.name)),
  );
}

function filterControl({ key, label, options, chosen }) {
  const pairs = [[undefined, t("all")], ...options.map((option) => [option, option.name])];
  const choose = (option) => go(hrefWith({ [key]: option?.value }), { replace: true });
  return field(label, choice({ id: `filter-${key}` }, pairs, chosen, choose));
}

/** The whole comment. Under a theme, the words that put it there are highlighted. */
function commentText(post, theme) {
  const point = theme && post.points.find(([id]) => id === (theme.parent ?? theme).id);
  if (!point || slice(post, point[1], point[2]) === post.text.trim()) return marked(post.text);
  const [, start, end] = point;
  return [
    marked(slice(post, 0, start)),
    h("b.point", marked(slice(post, start, end))),
    marked(slice(post, end)),
  ];
}

function commentCard(post, theme) {
  const showsQuestion =
    !theme && report.findings.questions.length > 1 && !route.params.has("question");
  const hasManyFields = post.fields.length > FEW_FIELDS;
  return h(
    "article.card.comment",
    { "data-number": post.number },
    h(
      "header",
      h("a", { href: postHref(post), title: t("open_in_map") }, commentName(post.number)),
      authorOf(post),
      showsQuestion && h("bdi.asked", post.question.text),
    ),
    h("p.text", { dir: "auto" }, commentText(post, theme)),
    hasManyFields ? disclosure(t("other_answers"), () => fieldList(post)) : fieldList(post),
    h(
      "footer",
      sideTag(post),
      post.themes.map((own) => own !== theme && themeLink(own, "tag")),
      post.isSetAside && tag(t("set_aside")),
      post.isChecked && tag(`✓ ${t("checked")}`, "checked"),
      tools.comment?.(post, theme),
    ),
  );
}
