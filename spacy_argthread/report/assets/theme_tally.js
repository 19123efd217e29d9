// Counts as theme_tally.py does, from each post's `themes` and `verdict` as they now stand.

/** Null with no proposal. A post that was not judged, or not surely enough, has no clear side. */
function sideOn(post) {
  if (data.proposal === null) return null;
  return post.verdict && isSure(post.verdict.score) ? post.verdict.side : "neither";
}

function countCrowd(members) {
  const people = sidesOfPeople(members.map((post) => [post.person, sideOn(post)]));
  const sides = data.proposal === null ? null : { for: 0, against: 0, neither: 0 };
  if (sides) for (const side of people.values()) sides[side] += 1;
  return { posts: members, nPeople: people.size, sides };
}

/** The line that speaks for each of the theme's posts among `wanted`, the most typical first. */
function linesOfTheme(theme, wanted) {
  const members = new Set(wanted.filter((post) => isInTheme(post, theme)));
  const ranked = theme.lines.filter((line) => members.delete(line.post));
  return ranked.concat([...members].map((post) => post.lines.find(isOwn)));
}

function typicalLines(ranked, claimOf) {
  const [chosen, seen] = [[], new Set()];
  for (const line of ranked) {
    const side = sideOn(line.post);
    const isMissing = (side === "for" || side === "against") && !chosen.some((other) => sideOn(other.post) === side);
    if (chosen.length >= data.limits.typical && !isMissing) continue;
    const keys = [textOf(line), line.post.copies ?? line.post, claimOf.get(line)].filter(Boolean);
    if (keys.some((key) => seen.has(key))) continue;
    chosen.push(line);
    for (const key of keys) seen.add(key);
  }
  return chosen;
}

function countTheme(theme, wanted, claimOf) {
  const ranked = linesOfTheme(theme, wanted);
  const crowd = countCrowd(ranked.map((line) => line.post));
  const subthemes = countThemes(theme.subthemes, crowd.posts, claimOf);
  return { theme, ...crowd, ranked, typical: typicalLines(ranked, claimOf), subthemes };
}

function countThemes(list, wanted, claimOf) {
  return list.map((theme) => countTheme(theme, wanted, claimOf)).sort((a, b) => b.nPeople - a.nPeople);
}
