// The digest view: the lists that tally.js ranks, as cards.

// For each list: how to draw an item, and how many the overview shows
const LISTS = {
  claims: [claimCard, 5],
  contested: [claimCard, 3],
  unanswered: [objectionCard, 3],
  few: [claimCard, 3],
  repeated: [repeatedCard, 3],
};
const MAX_EXCERPT = 500;

function drawDigest() {
  const passes = postFilter();
  const found = count(passes);
  if (state.terms.length) for (const name in found) found[name] = found[name].filter(itemMatches);
  const claims = found.claims;
  if (state.topic) for (const name in found) found[name] = found[name].filter(isOnTopic);

  const names = state.list ? [state.list] : Object.keys(LISTS).filter((n) => n === "claims" || found[n].length);
  const matching = state.terms.length ? posts.filter((post) => passes(post) && postMatches(post)) : [];
  fill(byId("digest"),
    h("nav", null, listLinks(found), topicButtons(claims)),
    h("div.lists", { id: "lists" },
      matching.length > 0 && h("p.notice", { role: "status" },
        h("a", { href: postHref(matching[0]) }, t("n_posts_match", matching.length))),
      names.map((name) => listSection(name, found[name]))));
}

const claimMatches = (line) => (line.post.votes ? postMatches(line.post) : lineMatches(line));

const itemMatches = (item) => item.voices.lines.some(claimMatches)
  || item.bearings?.some((bearing) => lineMatches(bearing.line))
  || item.claim?.voices.lines.some(lineMatches)
  || (!item.bearings && !item.claim && postMatches(item.voices.lines[0].post));

const isOnTopic = (item) => state.topic.groups.has((item.claim ?? item).group?.n);

function listLinks(found) {
  const link = (name) => h("li", null,
    h("a", { href: `#list=${name ?? ""}`, "aria-current": state.list === name ? "page" : null },
      t(name ?? "overview"), name && h("span.count", { id: `count-${name}` }, number(found[name].length))));
  return h("ul.list-links", null, [null, ...Object.keys(LISTS)].map(link));
}

function topicButtons(claims) {
  const sizes = topics.map((topic) => claims.filter((tally) => topic.groups.has(tally.group.n)).length);
  const most = Math.max(0, ...sizes);
  const button = (topic, i) => (sizes[i] > 0 || topic === state.topic) && h("li", null, h("button", {
    id: `topic-${i}`,
    "aria-pressed": topic === state.topic,
    title: t("n_claims", sizes[i]),
    style: { "--share": percent(sizes[i] / (most || 1)) },
    onclick() {
      state.topic = topic === state.topic ? null : topic;
      drawDigest();
      byId(`topic-${i}`)?.focus();
    },
  }, h("bdi", null, topic.name), h("span.count", null, number(sizes[i]))));
  return (most > 0 || state.topic) && [
    h("h2", { title: t("topics_about") }, t("topics")),
    h("ul.topics", null, topics.map(button)),
  ];
}

function listSection(name, items) {
  const [draw, inOverview] = LISTS[name];
  const shown = state.list ? items : items.slice(0, inOverview);
  return h("section", { id: `list-${name}` },
    h("h2", null, t(name), state.topic && h("bdi.topic", null, state.topic.name)),
    h("p.about", null, t(items.length ? `${name}_about` : "nothing_found")),
    paged(shown, draw),
    shown.length < items.length && h("a.more", { href: `#list=${name}` }, t("show_all", items.length)));
}

const countsText = (voices) => `${t("n_people", voices.nPeople)} · ${t("n_posts", voices.posts.size)}`;

function card(voices, ...content) {
  const n = voices.nPeople;
  return h("article.card", null,
    h("div.size", null, h("b", null, number(n)), t("people_unit", n)),
    h("div.content", null, content));
}

function byline(voices, ...notes) {
  const { post } = voices.lines[0];
  const others = voices.nPeople - 1;
  const showsThread = threads.length > 1 && !post.thread.title.startsWith(textOf(voices.lines[0]));
  return h("p.byline", null,
    h("span", null, authorOf(post), others > 0 && t("and_others", others)),
    voices.posts.size > 1 && h("span", null, t("n_posts", voices.posts.size)),
    showsThread && h("bdi.where", null, post.thread.title),
    notes);
}

const tag = (text, title) => h("span.tag", { title }, text);

/** Says whether a sentence's role or link is a guess. */
const originTag = (line, score) => h(`span.tag.${origin(score)}`, null, originText(line, score));

/** Votes are for a whole post, so a post that was voted on is shown whole. */
const claimText = (line) => (line.post.votes ? line.post.text.trim() : textOf(line));

function claimCard(tally) {
  const { voices } = tally;
  const [first] = voices.lines;
  const block = (side) => pointsBlock(side, t(`side_${side}`), sideOf(tally, side));
  const opposite = { voices: tally.opposite, points: tally.opposites };
  const nCopies = countCopies(voices);
  return card(voices,
    h("h3", null, quote(first, claimText(first))),
    byline(voices,
      first.standIn ? tag(t("stand_in"), t("stand_in_about"))
        : first.role === "claim" ? originTag(first, first.score) : tag(t("replied_to")),
      nCopies > 0 && tag(t("n_copies", nCopies))),
    (tally.con > 0 || tally.votes[0] > 0) && balance(tally),
    h("div.sides", null, block("reasons"), block("reservations")),
    h("div.sides", null, block("for"), block("against")),
    h("div.sides", null, block("other_replies"), pointsBlock("opposite", t("opposites"), opposite)),
    voices.posts.size > 1 && everyVoice(voices));
}

function balance({ pro, con, votes }) {
  return h("div.balance", null,
    h("span.pro", null, t("n_for", pro)),
    h("span.bar", { "aria-hidden": true },
      h("i.pro", { style: { "flex-grow": pro } }), con > 0 && h("i.con", { style: { "flex-grow": con } })),
    h("span.con", null, t("n_against", con)),
    votes[0] + votes[1] > 0 && h("span.note", null, t("with_votes")));
}

function pointsBlock(kind, heading, { voices, points }) {
  if (!points.length) return null;
  const matches = (point) => point.lines.some(lineMatches);
  const ordered = state.terms.length ? [...points].sort((a, b) => matches(b) - matches(a)) : points;
  const draw = (point) => {
    const [first] = point.lines;
    const score = kind === "opposite" ? first.score : first.linkScore;
    return h(`li.${origin(score)}`, { title: originText(first, score) }, quote(first), " ",
      point.posts.size > 1 ? everyVoice(point, countsText(point)) : authorOf(first.post));
  };
  return h(`section.side.${kind}`, null,
    h("h4", null, heading, h("span", null, countsText(voices))),
    paged(ordered, draw, { first: 2, step: 20, tag: "ul" }));
}

/** Every sentence behind a count, so that the count can be checked. */
function everyVoice(voices, summary = t("every_wording", voices.lines.length)) {
  const draw = (line) => h("li", null, quote(line), " ", authorOf(line.post));
  return voices.lines.length > 1 && disclosure(summary, () => paged(voices.lines, draw, { tag: "ul" }));
}

function objectionCard({ voices }) {
  const [first] = voices.lines;
  return card(voices,
    h("h3", null, quote(first)),
    byline(voices, originTag(first, first.linkScore)),
    h("section.side.against", null,
      h("h4", null, t("objects_to")),
      h("ul.items", null,
        h(`li.${origin(first.linkScore)}`, null, quote(first.target), " ", authorOf(first.target.post)))),
    everyVoice(voices));
}

function repeatedCard({ voices }) {
  const { post } = voices.lines[0];
  const letters = [...post.text.slice(0, 2 * MAX_EXCERPT + 1)];
  return card(voices,
    h("p.letter", null,
      h("a.quote", { href: postHref(post), dir: "auto" }, marked(letters.slice(0, MAX_EXCERPT).join(""))),
      letters.length > MAX_EXCERPT && "…"),
    byline(voices),
    everyVoice(voices, t("every_copy", voices.posts.size)));
}
