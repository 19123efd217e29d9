// Follows the links as claims.py does. Call gatherClaims() again after changing a role or a link.

const MAX_STAND_IN_DEPTH = 1;
const SIGNS = { support: 1, attack: -1 };
const REPLY_SIDES = { 1: "for", 0: "other_replies", "-1": "against" };
const signOf = (line) => SIGNS[line.label] ?? 0;
const isReply = (bearing) => bearing.side !== "reasons" && bearing.side !== "reservations";

let groups = [];

function gatherClaims() {
  for (const line of lines) [line.sources, line.standIn] = [[], false];
  for (const line of lines) line.target?.sources.push(line);
  const bearings = findBearings();
  const answered = new Set(bearings.filter(isReply).map((bearing) => bearing.claim));
  const isStated = (line) => (line.post.votes ? line === line.post.lines.find(isOwn)
    : line.standIn || answered.has(line) || line.role === "claim");
  for (const { depth, lines: own } of posts) {
    if (depth > MAX_STAND_IN_DEPTH || own.some(isStated) || !own.some(isOwn)) continue;
    (own.find((line) => line.speaksForPost) ?? own.find(isOwn)).standIn = true;
  }

  groups = data.groups.map(([members, opposites], n) => (
    { n, lines: members.map((i) => lines[i]).filter(isStated), opposites, bearings: [] }));
  const groupOf = new Map();
  for (const group of groups) for (const line of group.lines) groupOf.set(line, group);
  for (const line of lines) {
    if (groupOf.has(line) || !isStated(line)) continue;
    groups.push({ n: groups.length, lines: [line], opposites: [], bearings: [] });
    groupOf.set(line, groups.at(-1));
  }

  const folds = foldsOf(bearings.filter((bearing) => groupOf.has(bearing.claim))).map((same) => {
    same.sort((a, b) => a.line.placeInFold - b.line.placeInFold);
    return { same, confidence: surest(same) };
  });
  folds.sort((a, b) => b.confidence - a.confidence || a.same[0].line.n - b.same[0].line.n);
  for (const { same } of folds) for (const bearing of same) groupOf.get(bearing.claim).bearings.push(bearing);
}

const surest = (bearings) => bearings.reduce((most, bearing) => Math.max(most, bearing.confidence), 0);

function foldsOf(bearings) {
  const folds = new Map();
  for (const bearing of bearings) {
    if (!folds.has(bearing.line.fold)) folds.set(bearing.line.fold, []);
    folds.get(bearing.line.fold).push(bearing);
  }
  return [...folds.values()];
}

function findBearings() {
  const answered = answeredPosts();
  const bearings = [];
  const queue = lines.filter((line) => !line.target).map((line) => [line, null]);
  for (const [line, above] of queue) {
    const { post } = line;
    let serves = post.votes && isOwn(line) ? [post.lines.find(isOwn), 1, 1] : [line, 1, line.score ?? 1];
    if (above && isOwn(line) && isOwn(above[0])) {
      const [claim, sign] = above;
      const confidence = Math.min(above[2], line.score ?? 1, line.linkScore ?? 1);
      if (post !== claim.post) {
        const lead = sign * signOf(line) || 0;
        if ((post.parent === claim.post || line.linkScore === null) && post.person !== claim.post.person) {
          bearings.push({ line, claim, side: REPLY_SIDES[lead], confidence, unanswered: lead < 0 && !answered.has(post) });
        }
      } else if (!post.votes) {
        const lead = sign * (signOf(line) || 1);
        bearings.push({ line, claim, side: lead > 0 ? "reasons" : "reservations", confidence, unanswered: false });
        if (line.role !== "claim") serves = [claim, lead, confidence];
      }
    }
    for (const source of line.sources) queue.push([source, serves]);
  }
  return bearings;
}

/** The posts that another person replied or linked to with more than agreement. */
function answeredPosts() {
  const answered = new Set();
  for (const post of posts) {
    if (post.skipped) continue;
    const linked = post.lines.filter((line) => line.target && line.target.post !== post);
    for (const other of new Set([post.parent, ...linked.map((line) => line.target.post)])) {
      if (!other || other.person === post.person) continue;
      const own = linked.filter((line) => line.target.post === other);
      const agrees = own.length > 0 && own.every((line) => line.label === "support");
      if (!agrees || other.parent?.person === post.person) answered.add(other);
    }
  }
  return answered;
}
