// The rows that page_data.py wrote, as objects that refer to each other. Every count is Python's.

import { language } from "./words.js";

export const SIDES = ["for", "against", "neither"];

export const report = {
  threads: [],
  posts: [],
  lines: [],
  fields: [],
  findings: null,
  themes: new Map(),
};

/** Controls that the workbench adds to the views. A saved page has none. */
export const tools = {};

export function loadCorpus(corpus) {
  const threads = corpus.threads.map((title, n) => ({ n, title, posts: [] }));
  const posts = [];
  for (const row of corpus.posts) {
    const [
      id,
      thread,
      parent,
      depth,
      author,
      time,
      text,
      fields,
      state,
      inferred,
      url,
      votes,
      replySide,
    ] = row;
    const post = { id, depth, author, time, text, fields, state, inferred, url, votes, replySide };
    Object.assign(post, {
      number: posts.length + 1,
      thread: threads[thread],
      parent: posts[parent],
      lines: [],
    });
    posts.push(post);
    post.thread.posts.push(post);
  }
  const lines = corpus.lines.map((row, n) => {
    const [post, start, end, role, score, , label, linkScore, corrected, relation] = row;
    const line = { n, start, end, role, score, label, linkScore, corrected, relation };
    Object.assign(line, { post: posts[post], place: posts[post].lines.length, sources: [] });
    line.post.lines.push(line);
    return line;
  });
  for (const line of lines) {
    line.target = lines[corpus.lines[line.n][5]];
    line.target?.sources.push(line);
  }
  Object.assign(report, { threads, posts, lines, fields: corpus.fields });
}

export function loadFindings(findings) {
  const themes = new Map();
  for (const question of findings.questions) {
    question.themes = question.themes.map((id) => findings.themes.find((theme) => theme.id === id));
    for (const theme of question.themes) {
      themes.set(theme.id, Object.assign(theme, { question }));
      for (const part of theme.subthemes)
        themes.set(part.id, Object.assign(part, { question, parent: theme }));
    }
  }
  findings.assignments.forEach((row, n) => {
    const [
      isComment,
      question,
      ids,
      subtheme,
      points,
      isJudged,
      verdict,
      isSetAside,
      isChecked,
      isSideSet,
    ] = row;
    Object.assign(
      report.posts[n],
      { isComment, points, isJudged, verdict, isSetAside, isChecked, isSideSet },
      {
        question: findings.questions[question],
        themes: ids.map((id) => themes.get(id)),
        subtheme: themes.get(subtheme),
      },
    );
  });
  Object.assign(report, { findings, themes });
}

/** The sentences that the Word report has too, in the page's language. */
export const prose = () => report.findings.prose[language()];

/** Python counts code points, and JavaScript counts one beyond the first 65,536 as two. */
export function slice(post, start, end) {
  post.isWide ??= /[\ud800-\udfff]/.test(post.text);
  if (!post.isWide) return post.text.slice(start, end);
  post.characters ??= [...post.text];
  return post.characters.slice(start, end).join("");
}

export const textOf = (line) => slice(line.post, line.start, line.end);
export const isOwn = (line) => line.role !== "quote" && line.role !== "code";

const isSure = (score) => (score ?? 1) >= report.findings.min_confidence;
export const isArgument = (line) => ["claim", "premise"].includes(line.role) && isSure(line.score);
export const hasLink = (line) =>
  Boolean(line.target) && [line.score, line.linkScore, line.target.score].every(isSure);
export const linksTo = (line) => line.sources.filter(hasLink);
export const linkKind = (line) => line.label ?? "link";

/** Whether the map draws a sentence, and the keyboard stops at it. */
export const isInMap = (line) => isArgument(line) || hasLink(line) || line.sources.some(hasLink);
