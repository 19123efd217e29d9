// Small pieces that several views draw: links to comments, tags and bars.

import { h, tag } from "./dom.js";
import { SIDES, report, textOf } from "./model.js";
import { href } from "./router.js";
import { marked } from "./search.js";
import { number, percent, t } from "./words.js";

export const postHref = (post) => href({ post: post.number });
export const lineHref = (line) => href({ post: line.post.number, sentence: line.place + 1 });
export const themeHref = (theme) => href({ theme: theme.id });

export const lineLink = (line) =>
  h("a.words", { href: lineHref(line), dir: "auto" }, marked(textOf(line)));
export const themeLink = (theme, look = "") =>
  h(`a.${look}`, { href: themeHref(theme), dir: "auto" }, theme.name);

/** A bare number beside a quotation would pass for a count. */
export function authorOf({ author }) {
  return author && h("bdi.author", /^\d+$/.test(author) ? t("post_id", { id: author }) : author);
}

export const commentName = (n) => t("comment_number", { n: String(n) });
export const questionName = (question) => question.text ?? t("all_comments");

/** A score of null means that the label was given or corrected, not guessed. */
export const origin = (score) => (score === null ? "given" : "guessed");

export function originText(line, score) {
  if (score === null) return t(line.corrected ? "corrected" : "given");
  return score < 1 ? t("guessed_at", { value: percent(score) }) : t("guessed");
}

export function sideTag(post) {
  const { proposal } = report.findings;
  if (!proposal || !post.verdict) return null;
  const isKnown = post.isSideSet || proposal.source === "column";
  const side = t(`verdict_${post.verdict}`);
  return tag(
    isKnown ? side : t("side_guessed", { side }),
    `${post.verdict}.${isKnown ? "given" : "guessed"}`,
  );
}

export const fieldList = (post) =>
  post.fields.length > 0 &&
  h(
    "dl.fields",
    post.fields.map((n) => {
      const [name, value] = report.fields[n];
      return h("div", h("dt", { dir: "auto" }, name), h("dd", { dir: "auto" }, value));
    }),
  );

/** A bar that fills `length` of its track, divided by side where `verdicts` are known. */
export function bar(length, verdicts) {
  const parts = verdicts ? SIDES.map((side) => [side, verdicts[side]]) : [["people", 1]];
  return h(
    "div.track",
    { "aria-hidden": true },
    h(
      "div.bar",
      { style: { width: `${100 * length}%` } },
      parts.map(([look, n]) => n > 0 && h(`i.${look}`, { style: { "flex-grow": n } })),
    ),
  );
}

export const swatch = (look) => h(`i.swatch.${look}`, { "aria-hidden": true });

/** For, against and no clear side, which are never shown apart. */
export function sidesFigure({ verdicts, shares }) {
  if (!verdicts) return null;
  const figure = (side) =>
    h(
      "li",
      h("span", swatch(side), t(`verdict_${side}`)),
      " ",
      h("b", percent(shares[side])),
      " ",
      h("small", t("n_people", verdicts[side])),
    );
  return h("div.sides", bar(1, verdicts), h("ul", SIDES.map(figure)));
}

export const peopleText = ({ people, share }) =>
  t("people_share", { n: people, share: percent(share) });

export const numberCell = (n, look = "") => h(`td.n.${look}`, number(n));
