// What the digest opens on: the proposal, the chart and a card for each theme. And one theme's page.

const THEME_CARDS_AT_ONCE = 30;

function proposalSection(wanted) {
  if (data.proposal === null) return null;
  const everyone = countCrowd(wanted);
  const nUnjudged = wanted.filter((post) => !post.verdict).length;
  return h("section", { id: "proposal" },
    h("h2", null, h("span", null, t("proposal")), " ", h("q", { dir: "auto" }, data.proposal)),
    balance("split", everyone.sides),
    h("p.about", null, t("proposal_about"), nUnjudged > 0 && ` ${t("not_judged", nUnjudged)}`));
}

function chartSection(heading, about, tallies, wanted) {
  const shown = state.breakdown === null ? tallies.length > 0 && chart(tallies) : breakdown(tallies, state.breakdown, wanted);
  return (tallies.length > 0 || (data.proposal !== null && fieldNames.length > 0)) && h("section", { id: "chart" },
    h("header", null, h("h2", null, heading), breakdownControl()),
    tallies.length > 0 && about && h("p.about", null, about),
    shown);
}

/** `lists` go before the cards if there are votes, which tell more than the number of authors. */
function themesOverview(wanted, claimOf, lists) {
  const rest = countTheme(noTheme, wanted, claimOf);
  const tallies = countThemes(themes, wanted, claimOf);
  if (themes.length && rest.nPeople) tallies.push(rest);
  const filled = tallies.filter((tally) => tally.nPeople);
  const hasVotes = wanted.some((post) => post.votes);
  const { anonymous_posts: anonymous, posts: all } = data.totals;
  const about = [data.notes[state.lang].themes, 2 * anonymous > all && t("anonymous_note", anonymous)];
  return [
    proposalSection(wanted),
    sampleSection(),
    chartSection(t("themes"), about.filter(Boolean).join(" "), tallies, wanted),
    hasVotes && lists,
    filled.length > 0 && h("section", { id: "theme-cards" },
      h("h2", null, t("typical")),
      h("p.about", null, t("typical_about")),
      paged(filled, (tally) => themeCard(tally, claimOf), { first: THEME_CARDS_AT_ONCE })),
    !hasVotes && lists,
  ];
}

function themeFacts({ theme, posts: members, sides }) {
  const nCopies = members.filter((post) => post.copies).length;
  return [
    theme.description && h("p.about", { dir: "auto" }, theme.description),
    h("p.byline", null, h("span", null, t("n_posts", members.length)), nCopies > 0 && tag(t("n_copies", nCopies))),
    sides && balance("split", sides),
  ];
}

function themeCard(tally, claimOf) {
  const href = digestHref({ list: null, theme: tally.theme });
  const part = (own) => h("a.chip", { href: digestHref({ list: null, theme: own.theme }) },
    themeName(own.theme), h("span.count", null, number(own.nPeople)));
  return card(tally,
    h("h3.name", null, h("a", { href }, themeName(tally.theme))),
    themeFacts(tally),
    tally.subthemes.length > 0 && h("p.subthemes", null, tally.subthemes.filter((own) => own.nPeople).map(part)),
    h("ul.voices", null, tally.typical.map((line) => voice(line, claimOf.get(line), ["reasons", "against"]))),
    tally.posts.length > tally.typical.length && h("a.more", { href, "data-cut": t("n_left_out", tally.posts.length - tally.typical.length) },
      t("every_copy", tally.posts.length)));
}

/** A line that speaks for its comment, with these sides of its claim, if it is one. */
function voice(line, claim, sides) {
  return h("li", null,
    h("p", null, quote(line, claimText(line)), " ",
      line.post.author && authorOf(line.post),
      claim?.voices.nPeople > 1 && everyVoice(claim.voices, countsText(claim.voices)),
      " ", verdictTag(line.post), " ", commentButton(line.post)),
    claim && [measures(claim), h("div.sides", null, sides.map((name) => sideBlock(claim, name)))]);
}

function themePage(wanted, claimOf, lists) {
  const tally = countTheme(state.theme, wanted, claimOf);
  const { parent } = state.theme;
  const first = new Set(tally.typical);
  const ranked = [...first, ...tally.ranked.filter((line) => !first.has(line))];
  return [
    h("section", { id: "theme" },
      h("a.more", { href: digestHref({ theme: parent ?? null }) }, "← ", parent ? themeName(parent) : t("themes")),
      card(tally, h("h2", null, themeName(state.theme)),
        state.isCorrecting && state.theme !== noTheme && nameEditor(state.theme), themeFacts(tally))),
    chartSection(t(tally.subthemes.length ? "subthemes" : "proposal"), null, tally.subthemes, tally.posts),
    h("section", { id: "theme-comments" },
      h("h2", null, t("theme_comments")),
      h("p.about", null, t(ranked.length ? "theme_comments_about" : "nothing_found")),
      h("div.voices.sheet", null,
        paged(ranked, (line) => voice(line, claimOf.get(line), ["reasons", "for", "against"]), { tag: "ul", memory: state.theme }))),
    lists,
  ];
}
