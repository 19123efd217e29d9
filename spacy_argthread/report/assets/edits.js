// A reviewer's corrections, laid over what the run found. corrections/edits.py has the same rules.

const MAX_ANCESTORS = 30;

const isArguing = (line) => line.role === "claim" || line.role === "premise";
const labelsOf = ({ role, score, target, label, linkScore, corrected }) => ({ role, score, target, label, linkScore, corrected });
const NO_LINK = { target: undefined, label: null, linkScore: null };

/** `change` has a `role`, or a `target` and a `label`. Null goes back to how the page opened. */
function correctLine(line, change) {
  for (const own of line.post.lines) own.wanted ??= own.opened = labelsOf(own);
  if (!change) line.wanted = line.opened;
  else if ("role" in change) line.wanted = { ...line.wanted, ...change, score: null, corrected: line.corrected ?? "role" };
  else line.wanted = { ...line.wanted, ...change, score: null, linkScore: null, corrected: "link" };
  settleLinks(line.post);
  gatherClaims();
}

/** The model's links give way to corrections, and come back when those are undone. */
function settleLinks(post) {
  for (const line of post.lines) Object.assign(line, line.wanted);
  function drop(line) {
    if (line.corrected === "link") line.wanted = { ...line.wanted, ...NO_LINK };
    Object.assign(line, NO_LINK);
  }
  for (const line of post.lines.filter((own) => own.target)) {
    const isInside = line.target.post === post;
    const holds = isInside ? line.role === "premise" && isArguing(line.target) : line.role === "claim";
    if (!holds && (line.corrected || (isInside && line.target.corrected))) drop(line);
  }
  const firmness = (line) => (line.corrected === "link" ? 2 : line.linkScore ?? 1);
  for (const line of post.lines) {
    const path = pathWithinPost(line);
    if (path.at(-1).target === line) drop(path.reduce((a, b) => (firmness(b) < firmness(a) ? b : a)));
  }
}

function pathWithinPost(line) {
  const path = new Set();
  for (let own = line; own?.post === line.post && !path.has(own); own = own.target) path.add(own);
  return [...path];
}

/** What a sentence may point to. Of a very deep thread: the nearest posts, and the first. */
function possibleTargets(line) {
  let found = [];
  if (line.role === "premise") {
    found = line.post.lines.filter((own) => isArguing(own) && !pathWithinPost(own).includes(line));
  } else if (line.role === "claim") {
    const above = [];
    for (let post = line.post.parent; post; post = post.parent) above.push(post);
    found = above.filter((post, i) => i < MAX_ANCESTORS || !post.parent).flatMap((post) => post.lines.filter(isOwn));
  }
  return [...new Set(line.target ? [...found, line.target] : found)];
}

/** `change` has `themes`, a `verdict`, or `checked`. Null goes back to the model's guess. */
function correctPost(post, change) {
  post.guess ??= { themes: post.themes, verdict: post.verdict };
  post.edit = change && { ...post.edit, ...change };
  post.themes = post.edit?.themes ?? post.guess.themes;
  post.verdict = post.edit?.verdict ? { side: post.edit.verdict, score: null } : post.guess.verdict;
}

const guessOf = (post) => post.guess ?? post;

/** An empty name goes back to the one that the run gave. */
function renameTheme(theme, name) {
  theme.guess ??= { name: theme.name, generated: theme.generated };
  Object.assign(theme, name && name !== theme.guess.name ? { name, generated: false } : theme.guess);
}

const isRenamed = (theme) => theme.name !== guessOf(theme).name;

const countCorrections = () => lines.filter((line) => line.corrected).length
  + posts.filter((post) => post.edit).length + everyTheme.filter(isRenamed).length;

for (const [n, places, verdict, checked] of data.changes.posts) {
  correctPost(posts[n], { themes: places?.map((place) => themes[place]), verdict, checked });
}
for (const [id, name] of data.changes.names) renameTheme(everyTheme.find((theme) => theme.id === id), name);
