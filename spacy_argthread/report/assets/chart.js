// Bars of people: the sides on a proposal, the themes, and the themes by a field.

const VERDICTS = ["for", "against", "neither"];
const MAX_COLUMNS = 12;
const FULL_BAR = 10;

/** `parts` pairs a class with a count. The bar is full at `most`. */
function bar(parts, most) {
  const total = parts.reduce((sum, [, n]) => sum + n, 0);
  return h("span.bar", { "aria-hidden": true, style: { width: `${(100 * total) / (most || 1)}%` } },
    parts.map(([kind, n]) => n > 0 && h(`i.${kind}`, { style: { "flex-grow": n } })));
}

function crowdBar({ nPeople, sides }, most) {
  return bar(sides ? VERDICTS.map((side) => [side, sides[side]]) : [["all", nPeople]], most);
}

const estimateTag = () => h("span.tag.guessed", null, t("estimate"));

function verdictTag(post) {
  const [look, key] = post.edit?.verdict ? ["given", "given"] : ["guessed", "guess"];
  return post.verdict && h(`span.tag.${look}.${sideOn(post)}`, null, t(`${key}_${sideOn(post)}`));
}

/** The three sides, which are never shown apart. A handful of people do not fill the bar. */
function balance(key, sides, isEstimate = true) {
  const nPeople = sides.for + sides.against + sides.neither;
  return h(`p.balance.${key}`, null,
    h("span.track", null, crowdBar({ sides }, Math.max(nPeople, FULL_BAR))), h("span", null, t(key, sides)), isEstimate && estimateTag());
}

function votesLine([agrees, disagrees]) {
  return h("p.balance.votes", null,
    h("span.track", null, bar([["agree", agrees], ["disagree", disagrees]], agrees + disagrees)),
    h("span", null, t("votes", { agrees, disagrees })));
}

const themeName = (theme) => [h("bdi", null, theme === noTheme ? t("no_theme") : theme.name),
  theme.generated && [" ", tag(t("generated"))]];

const themeCell = (theme) => h("th", { scope: "row" },
  h("a", { href: digestHref({ list: null, theme }), title: theme.name }, themeName(theme)));

const sideHeading = (side) => [h(`i.swatch.${side}`, { "aria-hidden": true }), t(`verdict_${side}`)];

function chart(tallies) {
  const most = tallies.reduce((n, tally) => Math.max(n, tally.nPeople), 0);
  const sides = data.proposal === null ? [] : VERDICTS;
  return h("table.chart", null,
    h("thead", null, h("tr", null,
      h("th", { scope: "col" }, t("theme")),
      h("th.n", { scope: "col" }, t("people")),
      h("td", null, sides.length > 0 && estimateTag()),
      sides.map((side) => h("th.n", { scope: "col" }, sideHeading(side))))),
    h("tbody", null, tallies.map((tally) => h(`tr.${tally.theme === noTheme ? "rest" : ""}`, null,
      themeCell(tally.theme),
      h("td.n.total", null, number(tally.nPeople)),
      h("td.bars", null, crowdBar(tally, most)),
      sides.map((side) => h("td.n", null, number(tally.sides[side])))))));
}

/** The field's commonest values, then all the others as one, then the posts that lack it. */
function columnsOf(name, wanted) {
  const byValue = new Map();
  const lacking = [];
  for (const post of wanted) {
    const own = post.fields.filter((n) => data.fields[n][0] === name);
    if (!own.length) lacking.push(post);
    for (const n of own) (byValue.get(n) ?? byValue.set(n, []).get(n)).push(post);
  }
  const all = [...byValue].map(([n, members]) => [data.fields[n][1], members]).sort((a, b) => b[1].length - a[1].length);
  const { compare } = new Intl.Collator(state.lang, { numeric: true });
  return [
    ...all.slice(0, MAX_COLUMNS).sort((a, b) => compare(a[0], b[0])),
    [t("other_values"), all.slice(MAX_COLUMNS).flatMap(([, members]) => members)],
    [t("no_value"), lacking],
  ].filter(([, members]) => members.length).map(([value, members]) => ({ value, members: new Set(members) }));
}

/** Each bar is a share of its column's people, so that a small district compares with a large one. */
function breakdown(tallies, name, wanted) {
  const columns = columnsOf(name, wanted);
  const crowdsOf = (members) => columns.map((column) => countCrowd(members.filter((post) => column.members.has(post))));
  const totals = crowdsOf(wanted);
  const rows = tallies.map((tally) => crowdsOf(tally.posts));
  const share = (crowd, i) => crowd.nPeople / totals[i].nPeople;
  const most = rows.flatMap((row) => row.map(share)).reduce((a, b) => Math.max(a, b), 0);
  const cell = (crowd, full) => h("td", null, h("b", null, number(crowd.nPeople)),
    crowd.sides && crowd.nPeople > 0 && h("span.three", { title: t("split", crowd.sides) },
      VERDICTS.map((side) => number(crowd.sides[side])).join(" / ")),
    crowdBar(crowd, full));
  return [
    h("p.about", null, t("breakdown_about"), data.proposal !== null && h("span.key", null,
      VERDICTS.map((side, i) => [i > 0 && " / ", sideHeading(side)]), " ", estimateTag())),
    h("div.wide", null, h("table.chart.breakdown", null,
      h("thead", null, h("tr", null, h("th", { scope: "col" }, h("bdi", null, name)),
        columns.map(({ value }) => h("th", { scope: "col", title: value }, h("bdi", null, value))))),
      h("tbody", null,
        h("tr.everyone", null, h("th", { scope: "row" }, t("everyone")), totals.map((crowd) => cell(crowd, crowd.nPeople))),
        rows.map((row, r) => h("tr", null, themeCell(tallies[r].theme),
          row.map((crowd, i) => cell(crowd, most * totals[i].nPeople))))))),
  ];
}

function breakdownControl() {
  const choice = h("select", {
    id: "breakdown", "aria-label": t("breakdown"),
    onchange() {
      state.breakdown = choice.value ? fieldNames[choice.value] : null;
      const top = byId("lists").scrollTop;
      drawDigest();
      byId("lists").scrollTop = top;
      byId("breakdown").focus({ preventScroll: true });
    },
  }, h("option", { value: "" }, t("breakdown")),
  fieldNames.map((name, i) => h("option", { value: i, selected: name === state.breakdown ? "" : null }, name)));
  return fieldNames.length > 0 && choice;
}
