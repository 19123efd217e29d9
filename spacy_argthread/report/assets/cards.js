// A card for a claim, an objection or a repeated text.

const MAX_EXCERPT = 500;

const countsText = (voices) => `${t("n_people", voices.nPeople)} · ${t("n_posts", voices.posts.size)}`;

function card(crowd, ...content) {
  return h("article.card", null,
    h("div.size", null, crowd && [h("b", null, number(crowd.nPeople)), t("people_unit", crowd.nPeople)]),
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
  const block = (side) => sideBlock(tally, side);
  const opposite = { voices: tally.opposite, points: tally.opposites };
  const nCopies = countCopies(voices);
  return card(first.post.votes ? null : voices,
    h("h3", null, quote(first, claimText(first))),
    byline(voices,
      first.post.votes ? null : first.standIn ? tag(t("stand_in"), t("stand_in_about"))
        : first.role === "claim" ? originTag(first, first.score) : tag(t("replied_to")),
      nCopies > 0 && tag(t("n_copies", nCopies))),
    measures(tally),
    h("div.sides", null, block("reasons"), block("reservations")),
    h("div.sides", null, block("for"), block("against")),
    h("div.sides", null, block("other_replies"), pointsBlock("opposite", t("opposites"), opposite)),
    voices.posts.size > 1 && everyVoice(voices));
}

/** Votes are facts and replies are read by a model, so the two are never added up. */
function measures(tally) {
  const { answers } = tally;
  return [
    tally.voices.lines[0].post.votes && votesLine(tally.votes),
    tally.nAnswers > 0 && balance("answers", answers, data.isGuessed),
  ];
}

const sideBlock = (tally, side) => pointsBlock(side, t(`side_${side}`), sideOf(tally, side));

function pointsBlock(kind, heading, { voices, points }) {
  if (!points.length) return null;
  const matches = (point) => point.lines.some(lineMatches);
  const ordered = state.terms.length ? [...points].sort((a, b) => matches(b) - matches(a)) : points;
  const draw = (point) => {
    const [first] = point.lines;
    const score = kind === "opposite" ? first.score : first.linkScore;
    return h(`li.${origin(score)}`, { title: originText(first, score) }, quote(first), " ",
      point.posts.size > 1 ? everyVoice(point, countsText(point)) : first.post.author && authorOf(first.post));
  };
  return h(`section.side.${kind}`, null,
    h("h4", null, heading, voices.posts.size > 1 && h("span", null, countsText(voices))),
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
