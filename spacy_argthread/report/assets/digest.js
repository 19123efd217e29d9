// The digest view: the themes, then the lists that tally.js ranks.

// For each list: how to draw an item, and how many the overview shows
const LISTS = {
  claims: [claimCard, 5],
  contested: [claimCard, 3],
  unanswered: [objectionCard, 3],
  few: [claimCard, 3],
  repeated: [repeatedCard, 3],
};

function drawDigest() {
  const passes = postFilter();
  const { claimOf, ...found } = count(passes);
  if (state.terms.length) for (const name in found) found[name] = found[name].filter(itemMatches);
  const wanted = comments.filter((post) => passes(post) && postMatches(post));

  // Where themes show the claims already, one that a single person made is not worth a second card.
  const notable = (tally) => !themes.length || tally.voices.nPeople > 1 || tally.nAnswers > 1 || tally.votes[0] > 0;
  const overview = { ...found, claims: found.claims.filter(notable) };
  const names = Object.keys(LISTS).filter((name) => overview[name].length || (name === "claims" && !themes.length));
  fill(byId("digest"),
    h("nav", null, listLinks(found), themeLinks()),
    h("div.lists", { id: "lists" },
      state.terms.length > 0 && wanted.length > 0 && h("p.notice", { role: "status" },
        h("a", { href: postHref(wanted[0]) }, t("n_posts_match", wanted.length))),
      state.list ? listSection(state.list, found[state.list]) : (state.theme ? themePage : themesOverview)(wanted, claimOf,
        names.map((name) => listSection(name, overview[name].slice(0, LISTS[name][1]), found[name].length)))));
}

function digestHref(changes = {}) {
  const { list, theme } = { ...state, ...changes };
  return `#list=${list ?? ""}${theme ? `&theme=${everyTheme.indexOf(theme) + 1}` : ""}`;
}

const claimMatches = (line) => (line.post.votes ? postMatches(line.post) : lineMatches(line));

const itemMatches = (item) => item.voices.lines.some(claimMatches)
  || item.bearings?.some((bearing) => lineMatches(bearing.line))
  || item.claim?.voices.lines.some(lineMatches)
  || (!item.bearings && !item.claim && postMatches(item.voices.lines[0].post));

function listLinks(found) {
  const link = (name) => h("li", null,
    h("a", { href: digestHref({ list: name }), "aria-current": state.list === name ? "page" : null },
      t(name ?? "overview"), name && h("span.count", { id: `count-${name}` }, number(found[name].length))));
  return h("ul.list-links", null, [null, ...Object.keys(LISTS)].map(link));
}

function themeLinks() {
  const link = (theme) => h("li", null, h("a", {
    href: digestHref({ theme: theme === state.theme ? null : theme }),
    title: theme.name,
    "aria-current": theme === (state.theme?.parent ?? state.theme) ? "true" : null,
  }, themeName(theme)));
  const sizes = new Map(themes.map((theme) => [theme, new Set()]));
  for (const post of comments) for (const theme of post.themes) sizes.get(theme).add(post.person);
  const ranked = [...themes].sort((a, b) => sizes.get(b).size - sizes.get(a).size);
  return themes.length > 0 && [h("h2", null, t("themes")), h("ul.theme-links", null, [...ranked, noTheme].map(link))];
}

function listSection(name, shown, total = shown.length) {
  return h("section", { id: `list-${name}` },
    h("h2", null, t(name), state.theme && h("span.topic", null, themeName(state.theme))),
    h("p.about", null, t(total ? `${name}_about` : "nothing_found")),
    paged(shown, LISTS[name][0]),
    shown.length < total && h("a.more",
      { href: digestHref({ list: name }), "data-cut": t("n_left_out", total - shown.length) }, t("show_all", total)));
}
