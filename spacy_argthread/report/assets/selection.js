// What is selected in the map view, which its panes share. The address holds it.

import { hasLink, linksTo, report } from "./model.js";
import { go, href, route } from "./router.js";

// A larger thread is shown by its outline, and by the arguments of one post at a time.
const LARGE = 25;

export const selected = { thread: null, post: null, line: null };

export const isLarge = () => selected.thread.posts.length >= LARGE;

export function readSelection() {
  const post = report.posts[route.params.get("post") - 1] ?? null;
  selected.thread =
    post?.thread ?? report.threads[route.params.get("thread") - 1] ?? report.threads[0];
  selected.post = post;
  selected.line = post?.lines[route.params.get("sentence") - 1] ?? null;
}

/** Selects a sentence of a post, the post alone, or with no post the whole thread. */
export function select(post, line = null) {
  const place = post
    ? { post: post.number, sentence: line && line.place + 1 }
    : { thread: selected.thread.n + 1 };
  go(href({ ...place, q: route.params.get("q") }), { replace: true });
}

/** The attributes of an element in `pane` that selects `line`. */
export function selectable(line, pane) {
  return {
    id: `${pane}-line-${line.n}`,
    "data-line": line.n,
    role: "button",
    onclick() {
      if (window.getSelection().isCollapsed) select(line.post, line);
    },
    onkeydown(event) {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      select(line.post, line);
    },
  };
}

export function markSelection(within) {
  const { line, post } = selected;
  const related = new Set(line ? [...linksTo(line), hasLink(line) && line.target] : []);
  for (const element of within.querySelectorAll("[data-line]")) {
    const own = report.lines[element.dataset.line];
    const isArrow = element.matches(".arrow");
    element.classList.toggle("selected", own === line);
    element.classList.toggle("related", related.has(own) && (!isArrow || own.target === line));
  }
  for (const element of within.querySelectorAll(".post")) {
    element.classList.toggle("current", element.id === `post-${post?.number}`);
  }
}
