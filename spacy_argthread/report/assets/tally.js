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
const hasSide = (tally, side) => tally.bearings.some((bearing) => bearing.side === side);
const isWithin = (voices, posts) => voices.lines.every((line) => posts.has(line.post));

const LEADS = { for: 1, against: -1 };
const sideOfLead = (lead) => (lead > 0 ? "for" : lead < 0 ? "against" : "neither");

/** From pairs of a person and a side. Someone who took both has no clear side. */
function sidesOfPeople(said) {
  const taken = new Map();
  for (const [person, side] of said) taken.set(person, (taken.get(person) ?? 0) | ({ for: 1, against: 2 }[side] ?? 0));
  for (const [person, bits] of taken) taken.set(person, ["neither", "for", "against", "neither"][bits]);
  return taken;
}

/** Puts each reply on its author's side. A reply goes by the majority of its links. */
function byPerson(bearings) {
  const answers = { for: 0, against: 0, neither: 0 };
  if (!bearings.some(isReply)) return { bearings, answers, backers: [] };
  const leads = new Map();
  for (const { line, side } of bearings.filter(isReply)) leads.set(line.post, (leads.get(line.post) ?? 0) + (LEADS[side] ?? 0));
  const sides = sidesOfPeople([...leads].map(([post, lead]) => [post.person, sideOfLead(lead)]));
  for (const side of sides.values()) answers[side] += 1;
  const kept = bearings.flatMap((bearing) => {
    const side = isReply(bearing) ? sides.get(bearing.line.post.person) : bearing.side;
    if (side === "neither") return { ...bearing, side: "other_replies", unanswered: false };
    return side === bearing.side ? bearing : [];
  });
  return { bearings: kept, answers, backers: linesOf(kept.filter((bearing) => bearing.side === "for")) };
}

function sideOf(tally, side) {
  const bearings = tally.bearings.filter((bearing) => bearing.side === side);
  const points = foldsOf(bearings).map((same) => new Voices(linesOf(same)));
  return { voices: new Voices(linesOf(bearings)), points: points.sort((a, b) => b.nPeople - a.nPeople) };
}

function voicesIn(group, passes) {
  return new Voices(group.lines.filter((line) => (line.post.votes || isSure(line.standIn ? 0 : line.score)) && passes(line.post)));
}

function tallyGroup(group, passes) {
  const voices = voicesIn(group, passes);
  if (!voices.lines.length) return null;
  const shown = voices.lines.length < group.lines.length && new Set(voices.lines);
  const { bearings, answers, backers } = byPerson(
    group.bearings.filter((b) => isSure(b.confidence) && (!shown || shown.has(b.claim))));
  const votes = voices.lines[0].post.votes ?? [0, 0];
  // Like replies, opposite claims count whoever made them.
  const opposites = group.opposites.map((n) => voicesIn(groups[n], () => true)).filter((v) => v.lines.length);
  const opposite = new Voices(opposites.flatMap((other) => other.lines));
  // These two mix votes and guesses, so they only rank.
  const pro = new Voices(voices.lines.concat(backers)).nPeople + votes[0];
  const con = opposite.nPeople + answers.against + votes[1];
  const nAnswers = answers.for + answers.against + answers.neither;
  return { group, voices, bearings, answers, nAnswers, votes, opposites, opposite, pro, con };
}

const countCopies = (voices) => [...voices.posts].filter((post) => post.copies).length;

function count(passes) {
  const claims = groups.map((group) => tallyGroup(group, passes)).filter(Boolean);
  const holders = (tally) => tally.voices.nPeople + tally.votes[0];
  claims.sort((a, b) => holders(b) - holders(a) || b.nAnswers + b.votes[1] - a.nAnswers - a.votes[1]);
  const claimOf = new Map();
  for (const tally of claims) for (const line of tally.voices.lines) claimOf.set(line, tally);
  return {
    claimOf,
    claims,
    contested: contested(claims),
    unanswered: unanswered(claims, claimOf),
    few: heldByFew(claims),
    repeated: repeated(passes),
  };
}

function contested(claims) {
  const smaller = (tally) => Math.min(tally.pro, tally.con);
  const [listed, seen] = [new Map(), new Set()];
  const disputed = claims.filter((tally) => tally.con);
  for (const tally of disputed.sort((a, b) => smaller(b) - smaller(a) || b.pro + b.con - a.pro - a.con)) {
    const repeats = isWithin(tally.voices, seen) || tally.group.opposites.some((n) => listed.has(n));
    const isClose = Math.max(...tally.votes) <= data.limits.max_contested_odds * Math.min(...tally.votes);
    if ((repeats || !isClose) && !hasSide(tally, "against")) continue;
    listed.set(tally.group.n, tally);
    for (const { post } of tally.voices.lines) seen.add(post);
  }
  return [...listed.values()];
}

/** The first few of `items` that are `wanted` and bring a new post. */
function shortList(items, wanted = () => true) {
  const [listed, seen] = [[], new Set()];
  for (const item of items) {
    if (listed.length === data.limits.short_list) break;
    if (isWithin(item.voices, seen) || !wanted(item, listed)) continue;
    listed.push(item);
    for (const { post } of item.voices.lines) seen.add(post);
  }
  return listed;
}

function unanswered(claims, claimOf) {
  const { limits } = data;
  const encoder = new TextEncoder();
  function objection(claim, same) {
    const voices = new Voices(linesOf(same));
    const [own, size] = [claimOf.get(voices.lines[0]), encoder.encode(textOf(voices.lines[0])).length];
    const substance = Number(Boolean(own) && hasSide(own, "reasons")) + (size >= limits.full_bytes);
    return { voices, claim, size, substance, people: voices.nPeople + (own?.answers.for ?? 0), confidence: surest(same) };
  }
  const found = claims
    .filter((claim) => claim.answers.against)
    .flatMap((claim) => foldsOf(claim.bearings)
      .filter((same) => same.every((bearing) => bearing.unanswered))
      .map((same) => objection(claim, same)))
    .sort((a, b) => b.people - a.people || b.substance - a.substance
      || b.claim.nAnswers - a.claim.nAnswers || b.confidence - a.confidence);
  return shortList(found, (item, listed) => item.size >= limits.bare_bytes
    && listed.filter((other) => other.claim === item.claim).length < limits.objections_a_claim);
}

function heldByFew(claims) {
  const few = Math.max(1, Math.floor(data.totals.people * data.limits.few_share));
  const odds = ({ pro, con }) => (con >= Math.max(2 * pro, data.limits.min_outnumbering) ? con / pro : 0);
  const isApart = (tally) => (themes.length ? !tally.voices.lines[0].post.themes.length : tally.con > 0)
    && tally.pro <= few && hasSide(tally, "reasons");
  return shortList(claims
    .filter((tally) => (odds(tally) || isApart(tally)) && !/[?？]$/.test(claimText(tally.voices.lines[0])))
    .map((tally) => Object.assign(tally, { nReasons: sideOf(tally, "reasons").points.length }))
    .sort((a, b) => odds(b) - odds(a) || b.nReasons - a.nReasons));
}

function repeated(passes) {
  const opening = (post) => post.lines.find(isOwn);
  return copySets
    .map((set) => ({ voices: new Voices(set.filter(passes).map(opening)) }))
    .filter(({ voices }) => voices.posts.size)
    .sort((a, b) => b.voices.nPeople - a.voices.nPeople || b.voices.posts.size - a.voices.posts.size);
}
