// The rows that page_data.py wrote, as objects that refer to each other.

const data = JSON.parse(document.getElementById("data").textContent);

const threads = data.threads.map((title, n) => ({ n, title, posts: [] }));

const posts = [];
for (const row of data.posts) {
  const [id, thread, parent, depth, author, person, time, text, fields, skipped, inferred, url, votes] = row;
  const post = {
    n: posts.length, id, thread: threads[thread], parent: posts[parent], depth, author, person,
    time, text, fields, skipped, inferred, url, votes, lines: [], copies: null, searchText: null,
    themes: [], verdict: null,
  };
  posts.push(post);
  post.thread.posts.push(post);
}

// A score of null means that the label was given, not guessed. `corrected` is "role" or "link".
const lines = data.lines.map((row, n) => {
  const line = {
    n, post: posts[row[0]], start: row[1], end: row[2], role: row[3], label: row[5] ?? null,
    score: row[6] ?? null, linkScore: row[7] ?? null, corrected: row[8] ?? null, relation: row[9],
    target: undefined, sources: [], standIn: false, speaksForPost: false, fold: n, placeInFold: 0,
  };
  line.post.lines.push(line);
  return line;
});
for (const line of lines) line.target = lines[data.lines[line.n][4]];
for (const n of data.standIns) lines[n].speaksForPost = true;
for (const same of data.folds) same.forEach((n, place) => Object.assign(lines[n], { fold: same[0], placeInFold: place }));

const isOwn = (line) => line.role !== "quote" && line.role !== "code";
const comments = posts.filter((post) => !post.skipped && post.lines.some(isOwn));
const fieldNames = [...new Set(data.fields.map(([name]) => name))];

function readTheme([id, name, description, generated, ranked, parts], parent) {
  const theme = { id, name, description, generated, parent, lines: ranked.map((n) => lines[n]) };
  if (parent) for (const { post } of theme.lines) post.subtheme = theme;
  return Object.assign(theme, { subthemes: parts.map((part) => readTheme(part, theme)) });
}
const themes = data.themes.map((row) => readTheme(row));
const noTheme = { lines: [], subthemes: [] };
const everyTheme = [...themes, ...themes.flatMap((theme) => theme.subthemes), noTheme];
for (const post of posts) post.themes = data.assigned[post.n].map((n) => themes[n]);
for (const [n, side, score] of data.verdicts) posts[n].verdict = { side, score };

function isInTheme(post, theme) {
  if (theme === noTheme) return !post.themes.length;
  return theme.parent ? post.subtheme === theme && post.themes.includes(theme.parent) : post.themes.includes(theme);
}

const copySets = data.copies.map((members) => members.map((i) => posts[i]));
for (const set of copySets) for (const post of set) post.copies = set;

const textOf = (line) => line.post.text.slice(line.start, line.end);
