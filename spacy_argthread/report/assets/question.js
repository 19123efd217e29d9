// One question's findings: the chart of its themes, then each theme in people's own words.

import { h, tag } from "./dom.js";
import { SIDES, report, tools } from "./model.js";
import {
  bar,
  commentName,
  lineLink,
  numberCell,
  peopleText,
  postHref,
  sideTag,
  swatch,
  themeLink,
} from "./parts.js";
import { href } from "./router.js";
import { percent, t } from "./words.js";

export function drawQuestion(question, turnout) {
  const place = report.findings.questions.indexOf(question) + 1;
  const restHref = href({ view: "comments", question: place, show: "no_theme" });
  return [
    h("p.note", turnout),
    question.themes.length > 0 &&
      h("div.card", themeChart(question.themes, question.no_theme, restHref)),
    h(
      "p.row",
      h("a", { href: href({ view: "comments", question: place }) }, t("read_answers")),
      question.set_aside.posts > 0 &&
        h(
          "a",
          { href: href({ view: "comments", question: place, show: "set_aside" }) },
          t("read_set_aside"),
        ),
      tools.question?.(question),
    ),
    h("div.theme-cards", question.themes.map(themeCard)),
  ];
}

/** A table that is a bar chart too. `rest` are the people in no theme. */
export function themeChart(themes, rest, restHref) {
  const rows = themes.map((theme) => [theme, themeLink(theme)]);
  if (rest?.people) rows.push([rest, h("a.rest", { href: restHref }, t("no_theme"))]);
  const most = Math.max(1, ...rows.map(([crowd]) => crowd.people));
  const sides = themes[0].verdicts ? SIDES : [];
  const row = ([crowd, name]) =>
    h(
      "tr",
      h("th", { scope: "row" }, name),
      numberCell(crowd.people, "people"),
      h("td.n.share", percent(crowd.share)),
      h("td.drawing", bar(crowd.people / most, crowd.verdicts)),
      sides.map((side) => numberCell(crowd.verdicts[side], `side.${side}`)),
    );
  return h(
    "table.chart",
    h(
      "thead",
      h(
        "tr",
        h("th", { scope: "col" }, t("theme")),
        h("th.n", { scope: "col" }, t("people")),
        h("th.n", { scope: "col" }, t("share")),
        h("td.drawing"),
        sides.map((side) => h("th.n.side", { scope: "col" }, swatch(side), t(`verdict_${side}`))),
      ),
    ),
    h("tbody", rows.map(row)),
  );
}

function themeCard(theme) {
  return h(
    "article.card.theme",
    h("h3", themeLink(theme)),
    themeFacts(theme),
    themeSummary(theme),
    theme.typical.map(quoteElement),
    tools.theme?.(theme),
  );
}

export function themeFacts(theme) {
  return h(
    "p.note",
    peopleText(theme),
    theme.distinct < theme.posts &&
      ` · ${t("n_distinct", { n: theme.distinct, all: theme.posts })}`,
    theme.generated && [" ", tag(t("generated"))],
  );
}

export function themeSummary({ description, summary }) {
  const cite = (n) => [" ", h("a", { href: postHref(report.posts[n - 1]) }, `[${n}]`)];
  return [
    description && h("p", { dir: "auto" }, description),
    summary &&
      h(
        "p",
        { dir: "auto" },
        tag(t("generated_summary")),
        summary.map(({ text, posts }) => [" ", text, posts.map(cite)]),
      ),
  ];
}

function quoteElement({ text, number, reasons, chosen }) {
  const post = report.posts[number - 1];
  return h(
    "figure.quote",
    h("blockquote", { dir: "auto" }, text),
    reasons.map((n) => h("p.reason", `${t("reason")} `, lineLink(report.lines[n]))),
    h(
      "figcaption",
      h("a", { href: postHref(post) }, commentName(number)),
      sideTag(post),
      chosen && tools.theme && tag(t("chosen")),
    ),
  );
}
