// Counts and ranks as tally.py does, for the claims of the posts that pass the filters.

// Most claims are never drawn, so sets and folds are worked out only when something asks for them.
class Voices {
  #posts;
  #people;
  constructor(members) { this.lines = members; }
  get posts() { return this.#posts ??= new Set(this.lines.map((line) => line.post)); }
  get people() { return this.#people ??= new Set(this.lines.map((line) => line.post.person)); }
  get nPeople() { return this.lines.length < 2 ? this.lines.length : this.people.size; }
}

const linesOf = (bearings) => bearings.map((bearing) => bearing.line);
const linesOn = (bearings, side) => linesOf(bearings.filter((bearing) => bearing.side === side));
const hasSide = (tally, side) => tally.bearings.some((bearing) => bearing.side === side);
const isWithin = (tally, posts) => tally.voices.lines.every((line) => posts.has(line.post));

function foldsOf(bearings) {
  const folds = new Map();
  for (const bearing of bearings) {
    if (!folds.has(bearing.fold)) folds.set(bearing.fold, []);
    folds.get(bearing.fold).push(bearing);
  }
  return [...folds.values()];
}

function sideOf(tally, side) {
  const bearings = tally.bearings.filter((bearing) => bearing.side === side);
  const points = foldsOf(bearings).map((same) => new Voices(linesOf(same)));
  return { voices: new Voices(linesOf(bearings)), points: points.sort((a, b) => b.nPeople - a.nPeople) };
}

function voicesIn(group, passes) {
  return new Voices(group.lines.filter((line) => isSure(line.standIn ? 0 : line.score) && passes(line.post)));
}

function tallyGroup(group, passes) {
  const voices = voicesIn(group, passes);
  if (!voices.lines.length) return null;
  const shown = voices.lines.length < group.lines.length && new Set(voices.lines);
  const bearings = group.bearings.filter((b) => isSure(b.confidence) && (!shown || shown.has(b.claim)));
  let votes = [0, 0];
  for (const { post } of voices.lines) {
    if (post.votes && post.votes[0] + post.votes[1] > votes[0] + votes[1]) votes = post.votes;
  }
  // Like replies, opposite claims count whoever made them.
  const opposites = group.opposites.map((n) => voicesIn(groups[n], () => true)).filter((v) => v.lines.length);
  const opposite = new Voices(opposites.flatMap((other) => other.lines));
  const pro = new Voices(voices.lines.concat(linesOn(bearings, "for"))).nPeople + votes[0];
  const con = new Voices(opposite.lines.concat(linesOn(bearings, "against"))).nPeople + votes[1];
  return { group, voices, bearings, votes, opposites, opposite, pro, con };
}

const countCopies = (voices) => [...voices.posts].filter((post) => post.copies).length;

function count(passes) {
  const claims = groups.map((group) => tallyGroup(group, passes)).filter(Boolean);
  const holders = (tally) => tally.voices.nPeople + tally.votes[0];
  claims.sort((a, b) => holders(b) - holders(a) || b.pro + b.con - a.pro - a.con);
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
    const repeats = isWithin(tally, seen) || tally.group.opposites.some((n) => listed.has(n));
    if (repeats && !hasSide(tally, "against")) continue;
    listed.set(tally.group.n, tally);
    for (const { post } of tally.voices.lines) seen.add(post);
  }
  return [...listed.values()];
}

function unanswered(claims) {
  return claims
    .filter((claim) => claim.bearings.some((bearing) => bearing.unanswered))
    .flatMap((claim) => foldsOf(claim.bearings)
      .filter((same) => same.every((bearing) => bearing.unanswered))
      .map((same) => ({
        voices: new Voices(linesOf(same)),
        claim,
        confidence: same.reduce((most, bearing) => Math.max(most, bearing.confidence), 0),
      })))
    .sort((a, b) => b.voices.nPeople - a.voices.nPeople || b.confidence - a.confidence);
}

function heldByFew(claims) {
  const few = Math.max(1, Math.floor(data.totals.people * data.fewShare));
  const odds = (tally) => {
    const ratio = (tally.opposite.nPeople + tally.votes[1]) / tally.pro;
    return ratio >= 2 ? ratio : 0;
  };
  const seen = new Set();
  return claims
    .filter((tally) => odds(tally) || (tally.pro <= few && hasSide(tally, "reasons")))
    .sort((a, b) => odds(b) - odds(a) || b.group.n - a.group.n)
    .filter((tally) => {
      if (isWithin(tally, seen)) return false;
      for (const { post } of tally.voices.lines) seen.add(post);
      return true;
    });
}

function repeated(passes) {
  const opening = (post) => post.lines.find((line) => line.role !== "quote" && line.role !== "code");
  return copySets
    .map((set) => ({ voices: new Voices(set.filter(passes).map(opening)) }))
    .filter(({ voices }) => voices.posts.size)
    .sort((a, b) => b.voices.nPeople - a.voices.nPeople || b.voices.posts.size - a.voices.posts.size);
}
