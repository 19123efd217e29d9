// The lists of a debate: claims, objections and repeated text, each with the sentences behind it.

import { disclosure, h, paged, tag } from "./dom.js";
import { report } from "./model.js";
import { authorOf, commentName, lineHref, lineLink, postHref } from "./parts.js";
import { route } from "./router.js";
import { t } from "./words.js";

const FIRST = 5;
const MAX_EXCERPT = 500;
const CLAIM_SIDES = ["reasons", "reservations", "for", "against", "other_replies"];
const CARDS = {
  claims: claimCard,
  contested: claimCard,
  few: claimCard,
  unanswered: objectionCard,
  repeated: repeatedCard,
};

export function drawList(name) {
  const { items, left_out: nLeftOut } = report.findings.lists[name];
  route.memory[name] ??= { start: 0, end: FIRST };
  return [
    h("p.note", t(`${name}_about`)),
    paged(items, CARDS[name], { range: route.memory[name] }),
    nLeftOut > 0 && h("p.note", t("list_cut", items.length)),
  ];
}

const wordsOf = ({ text, lines }) =>
  h("a.words", { href: lineHref(report.lines[lines[0]]), dir: "auto" }, text);

function everyWording({ lines }, summary = t("every_wording", lines.length)) {
  const draw = (n) => h("li", lineLink(report.lines[n]), " ", authorOf(report.lines[n].post));
  return lines.length > 1 && disclosure(summary, () => paged(lines, draw, { tag: "ul" }));
}

function pointList(kind, heading, points) {
  const draw = (point) => h("li", wordsOf(point), everyWording(point, t("n_people", point.people)));
  return (
    points.length > 0 &&
    h(
      `section.points.${kind}`,
      h("h4", heading),
      paged(points, draw, { tag: "ul", range: { start: 0, end: 2 } }),
    )
  );
}

/** Votes are facts and replies are read by a model, so the two are never added up. */
function claimCard(claim) {
  const { votes, answers } = claim;
  return h(
    "article.card.claim",
    h("h3", wordsOf(claim)),
    h(
      "p.note",
      votes ? t("votes", votes) : t("n_people", claim.people),
      claim.stand_in && !votes && [" ", tag(t("stand_in"))],
    ),
    answers && h("p.note", t("answers", answers)),
    h(
      "div.columns",
      CLAIM_SIDES.map((side) => pointList(side, t(`side_${side}`), claim[side])),
      pointList("opposite", t("opposites"), claim.opposites),
    ),
    everyWording(claim),
  );
}

function objectionCard(objection) {
  return h(
    "article.card.claim",
    h("h3", wordsOf(objection)),
    h("p.note", t("n_people", objection.people)),
    h("section.points.against", h("h4", t("objects_to")), lineLink(report.lines[objection.target])),
    everyWording(objection),
  );
}

function repeatedCard({ people, posts }) {
  const first = report.posts[posts[0] - 1];
  const letters = [...first.text];
  const copy = (n) => h("li", h("a", { href: postHref(report.posts[n - 1]) }, commentName(n)));
  return h(
    "article.card.claim",
    h(
      "a.words",
      { href: postHref(first), dir: "auto" },
      letters.slice(0, MAX_EXCERPT).join(""),
      letters.length > MAX_EXCERPT && "…",
    ),
    h("p.note", t("n_people", people)),
    disclosure(t("every_copy", posts.length), () => paged(posts, copy, { tag: "ul" })),
  );
}
