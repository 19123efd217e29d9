// Counts and ranks as tally.py does, for the claims of the posts that pass the filters.

function voicesOf(members) {
  const posts = new Set(members.map((line) => line.post));
  return { lines: members, posts, people: new Set([...posts].map((post) => post.person)) };
}

const NO_SIDE = { voices: voicesOf([]), points: [] };
const linesOf = (bearings) => bearings.map((bearing) => bearing.line);
const unionSize = (a, b) => (b.size ? new Set([...a, ...b]).size : a.size);
const isWithin = (part, whole) => [...part].every((item) => whole.has(item));

function foldsOf(bearings) {
  const folds = new Map();
  for (const bearing of bearings) {
    if (!folds.has(bearing.fold)) folds.set(bearing.fold, []);
    folds.get(bearing.fold).push(bearing);
  }
  return [...folds.values()];
}

function sideOf(bearings) {
  if (!bearings.length) return NO_SIDE;
  const points = foldsOf(bearings).map((same) => voicesOf(linesOf(same)));
  points.sort((a, b) => b.people.size - a.people.size);
  return { voices: voicesOf(linesOf(bearings)), points };
}

function tallyGroup(group, passes) {
  const members = group.lines.filter((line) => isSure(line.standIn ? 0 : line.score) && passes(line.post));
  if (!members.length) return null;
  const shown = new Set(members);
  const bearings = group.bearings.filter((b) => shown.has(b.claim) && isSure(b.confidence));
  const sides = {};
  for (const side of data.sides) sides[side] = sideOf(bearings.filter((b) => b.side === side));
  const voices = voicesOf(members);
  let [votes, nCopies] = [[0, 0], 0];
  for (const post of voices.posts) {
    if (post.votes && post.votes[0] + post.votes[1] > votes[0] + votes[1]) votes = post.votes;
    if (post.copies) nCopies += 1;
  }
  return { group, voices, bearings, sides, nCopies, votes, opposites: [], nOpposite: 0, pro: 0, con: 0 };
}

function count(passes) {
  const byGroup = groups.map((group) => tallyGroup(group, passes));
  const claims = byGroup.filter(Boolean);
  for (const tally of claims) {
    // Like replies, opposite claims count whoever made them.
    tally.opposites = tally.group.opposites.map((n) => tallyGroup(groups[n], () => true)).filter(Boolean);
    const opposite = new Set(tally.opposites.flatMap((other) => [...other.voices.people]));
    tally.nOpposite = opposite.size;
    tally.pro = unionSize(tally.voices.people, tally.sides.for.voices.people) + tally.votes[0];
    tally.con = unionSize(opposite, tally.sides.against.voices.people) + tally.votes[1];
  }
  claims.sort((a, b) => b.voices.people.size - a.voices.people.size || b.pro + b.con - a.pro - a.con);
  return {
    claims,
    contested: contested(claims),
    unanswered: unanswered(claims),
    few: heldByFew(claims),
    repeated: repeated(passes),
  };
}

function contested(claims) {
  const smaller = (tally) => Math.min(tally.pro, tally.con);
  const [listed, seen] = [new Map(), new Set()];
  const disputed = claims.filter((tally) => tally.con);
  for (const tally of disputed.sort((a, b) => smaller(b) - smaller(a) || b.pro + b.con - a.pro - a.con)) {
    const repeats = isWithin(tally.voices.posts, seen) || tally.opposites.some((o) => listed.has(o.group));
    if (repeats && !tally.sides.against.points.length) continue;
    listed.set(tally.group, tally);
    for (const post of tally.voices.posts) seen.add(post);
  }
  return [...listed.values()];
}

function unanswered(claims) {
  return claims
    .filter((claim) => claim.sides.against.points.length)
    .flatMap((claim) => foldsOf(claim.bearings)
      .filter((same) => same.every((bearing) => bearing.unanswered))
      .map((same) => ({
        voices: voicesOf(linesOf(same)),
        claim,
        confidence: same.reduce((most, bearing) => Math.max(most, bearing.confidence), 0),
      })))
    .sort((a, b) => b.voices.people.size - a.voices.people.size || b.confidence - a.confidence);
}

function heldByFew(claims) {
  const few = Math.max(1, Math.floor(data.totals.people * data.fewShare));
  const odds = (tally) => {
    const ratio = (tally.nOpposite + tally.votes[1]) / tally.pro;
    return ratio >= 2 ? ratio : 0;
  };
  const seen = new Set();
  return claims
    .filter((tally) => odds(tally) || (tally.pro <= few && tally.sides.reasons.points.length))
    .sort((a, b) => odds(b) - odds(a) || b.group.n - a.group.n)
    .filter((tally) => {
      if (isWithin(tally.voices.posts, seen)) return false;
      for (const post of tally.voices.posts) seen.add(post);
      return true;
    });
}

function repeated(passes) {
  const opening = (post) => post.lines.find((line) => line.role !== "quote" && line.role !== "code");
  return copySets
    .map((set) => ({ voices: voicesOf(set.filter(passes).map(opening)) }))
    .filter(({ voices }) => voices.posts.size)
    .sort((a, b) => b.voices.people.size - a.voices.people.size || b.voices.posts.size - a.voices.posts.size);
}
