// The rows that page_data.py wrote, as objects that refer to each other.

const data = JSON.parse(document.getElementById("data").textContent);

const threads = data.threads.map((title, n) => ({ n, title, posts: [] }));

const posts = [];
for (const row of data.posts) {
  const [id, thread, parent, depth, author, person, time, text, fields, skipped, inferred, url, votes] = row;
  const post = {
    n: posts.length, id, thread: threads[thread], parent: posts[parent], depth, author, person,
    time, text, fields, skipped, inferred, url, votes, lines: [], copies: null, searchText: null,
  };
  posts.push(post);
  post.thread.posts.push(post);
}

// A score of null means that the label was given, not guessed.
const lines = data.lines.map((row, n) => {
  const line = {
    n, post: posts[row[0]], start: row[1], end: row[2], role: row[3], label: row[5] ?? null,
    score: row[6] ?? null, linkScore: row[7] ?? null, corrected: row[8], relation: row[9],
    target: undefined, sources: [], standIn: false,
  };
  line.post.lines.push(line);
  return line;
});
for (const line of lines) {
  line.target = lines[data.lines[line.n][4]];
  line.target?.sources.push(line);
}
for (const n of data.standIns) lines[n].standIn = true;

const groups = data.groups.map(([members, opposites, bearings], n) => ({
  n,
  lines: members.map((i) => lines[i]),
  opposites,
  bearings: bearings.map((row) => ({
    line: lines[row[0]], claim: lines[row[1]], side: data.sides[row[2]], confidence: row[3],
    unanswered: row[4], fold: row[5],
  })),
}));

const topics = data.topics.map(([name, members]) => ({ name, groups: new Set(members) }));

const copySets = data.copies.map((members) => members.map((i) => posts[i]));
for (const set of copySets) for (const post of set) post.copies = set;

const textOf = (line) => line.post.text.slice(line.start, line.end);
