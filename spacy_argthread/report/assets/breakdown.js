// Groups side by side. Every bar is a share of its own group, on one scale, so that a small group
// compares with a large one.

import { choice, field, h } from "./dom.js";
import { SIDES, report } from "./model.js";
import { bar, questionName, themeLink } from "./parts.js";
import { go, hrefWith, route } from "./router.js";
import { language, number, percent, t } from "./words.js";

// More would not fit across a sheet of paper.
const GROUPS_A_TABLE = 4;

export function drawBreakdown() {
  const { breakdowns, questions } = report.findings;
  const shown = breakdowns.find(({ column }) => column === route.params.get("by"));
  const options = [
    [undefined, t("choose_column")],
    ...breakdowns.map(({ column }) => [column, column]),
  ];
  const choose = (by) => go(hrefWith({ by }), { replace: true });
  return [
    h(
      "div.screen-only",
      field(t("breakdown"), choice({ id: "breakdown" }, options, shown?.column, choose)),
    ),
    shown && [
      h("p.print-only", `${t("breakdown")}: ${shown.column}`),
      h("p.note", t("breakdown_about", shown.min_group)),
      shown.sides && tables(t("sides"), shown.sides, SIDES.map(sideRow)),
      questions.map(
        (question, n) =>
          question.themes.length > 0 &&
          tables(questionName(question), shown.questions[n].groups, question.themes.map(themeRow)),
      ),
    ],
  ];
}

const sideRow = (side) => ({
  name: t(`verdict_${side}`),
  side,
  of: (group) => ({ people: group.verdicts[side], share: group.shares[side] }),
});

const themeRow = (theme) => ({
  name: themeLink(theme),
  of: (group) => group.themes[theme.id] ?? { people: 0, share: 0 },
});

/** By name, so that a scale reads in order and a group has one place in every table. */
function inOrder(groups) {
  const { compare } = new Intl.Collator(language(), { numeric: true });
  const named = groups
    .filter(({ value }) => value !== null)
    .sort((a, b) => compare(a.value, b.value));
  return [...named, ...groups.filter(({ value }) => value === null)];
}

function tables(title, groups, rows) {
  const most = Math.max(0.01, ...rows.flatMap((row) => groups.map((group) => row.of(group).share)));
  const size = Math.ceil(groups.length / Math.ceil(groups.length / GROUPS_A_TABLE));
  const rest = inOrder(groups);
  const drawn = [];
  while (rest.length) drawn.push(table(title, rest.splice(0, size), rows, { most, size }));
  return [h("h3", { dir: "auto" }, title), drawn.length ? drawn : h("p.note", t("too_few"))];
}

/** Every table has `size` columns of groups, and a bar of `most` fills one. */
function table(title, groups, rows, { most, size }) {
  const heading = ({ value, pooled, people }) =>
    h(
      "th",
      { scope: "col" },
      h("bdi", value ?? t(pooled ? "small_groups" : "no_value")),
      " ",
      h("small", t("n_people", people)),
    );
  function cell(row, group) {
    const { people, share } = row.of(group);
    return h(
      "td",
      h("b", percent(share)),
      " ",
      h("small", `(${number(people)})`),
      bar(share / most, row.side && { [row.side]: 1 }),
    );
  }
  const blanks = () => Array.from({ length: size - groups.length }, () => h("td"));
  const nameOf = ({ name }) => (typeof name === "string" ? name : name.cloneNode(true));
  return h(
    "div.card.wide",
    h(
      "table.breakdown",
      { "aria-label": title },
      h("thead", h("tr", h("td"), groups.map(heading), blanks())),
      h(
        "tbody",
        rows.map((row) =>
          h(
            "tr",
            h("th", { scope: "row" }, nameOf(row)),
            groups.map((group) => cell(row, group)),
            blanks(),
          ),
        ),
      ),
    ),
  );
}
