// A large thread on one screen, with a block for each post: by replies where there are any, and
// by theme where the comments stand alone.

import { fill, h } from "./dom.js";
import { SIDES, report } from "./model.js";
import { authorOf, swatch, themeLink } from "./parts.js";
import { select, selected } from "./selection.js";
import { t } from "./words.js";

const MIN_ROWS = 6;
const MIN_ACROSS = 50;
const MAX_CAPTION = 300;

export function outlineElement() {
  const { posts } = selected.thread;
  const isFlat = posts.filter((post) => post.depth > 1).length === 0;
  const hint = t(isFlat ? "outline_flat" : "outline_hint");
  const caption = h("p.caption", { dir: "auto" });
  const point = (post) =>
    fill(caption, post && [authorOf(post), " ", post.text.slice(0, MAX_CAPTION)]);
  const sides = posts.some((post) => post.verdict ?? post.parent) ? SIDES : [];
  return h(
    "div.outline",
    h("p.note", hint),
    h(
      "ul.legend",
      sides.map((side) => h("li", swatch(side), t(`verdict_${side}`))),
    ),
    isFlat ? h("div.pane", { id: "by-theme" }, byTheme(posts, point)) : byReply(posts, hint, point),
    caption,
  );
}

/** An answer's side on the proposal, or a reply's towards the post that it answers. */
const lookOf = (post) =>
  post.verdict ?? post.replySide ?? (report.findings.proposal ? "neither" : "people");

function byTheme(posts, point) {
  const rows = new Map(
    [...report.themes.values(), "no_theme", "set_aside"].map((key) => [key, []]),
  );
  const rowOf = (post) => post.themes[0] ?? (post.isSetAside ? "set_aside" : "no_theme");
  for (const post of posts) if (post.isComment) rows.get(rowOf(post)).push(post);
  const across = Math.max(MIN_ACROSS, Math.ceil(2 * Math.sqrt(posts.length)));
  return [...rows]
    .filter(([, members]) => members.length)
    .map(([theme, members]) => {
      members.sort((a, b) => SIDES.indexOf(lookOf(a)) - SIDES.indexOf(lookOf(b)));
      const blocks = members.map((post, n) => ({
        post,
        x: n % across,
        y: Math.floor(n / across),
        width: 1,
      }));
      const name = theme.name ?? t(theme);
      return h(
        "div.theme-row",
        theme.name ? themeLink(theme) : h("span.note", name),
        drawing(blocks, across, Math.ceil(members.length / across), name, point),
      );
    });
}

/** Posts are in reading order, so each one's replies follow it, and share its width. */
function byReply(posts, label, point) {
  const blocks = new Map(
    posts.map((post) => [post, { post, x: 0, y: post.depth, width: 0, taken: 0 }]),
  );
  for (const block of [...blocks.values()].reverse()) {
    block.width ||= 1;
    if (block.post.parent) blocks.get(block.post.parent).width += block.width;
  }
  const top = { x: 0, taken: 0 };
  for (const block of blocks.values()) {
    const above = blocks.get(block.post.parent) ?? top;
    block.x = above.x + above.taken;
    above.taken += block.width;
  }
  const rows = posts.reduce((most, post) => Math.max(most, post.depth + 1), MIN_ROWS);
  return drawing([...blocks.values()], top.taken, rows, label, point);
}

function drawing(blocks, columns, rows, label, point) {
  const gap = columns > 400 ? 0 : 0.08;
  const paths = new Map();
  for (const { post, x, y, width } of blocks) {
    const shape = `M${x + gap} ${y + 0.08}h${width - 2 * gap}v0.84h${2 * gap - width}z`;
    paths.set(lookOf(post), (paths.get(lookOf(post)) ?? "") + shape);
  }
  function postAt(event) {
    const box = event.currentTarget.getBoundingClientRect();
    const x = ((event.clientX - box.left) / box.width) * columns;
    const y = Math.floor(((event.clientY - box.top) / box.height) * rows);
    return blocks.find((block) => block.y === y && block.x <= x && x < block.x + block.width)?.post;
  }
  return h(
    "svg",
    {
      viewBox: `0 0 ${columns} ${rows}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": label,
      onmousemove: (event) => point(postAt(event)),
      onclick: (event) => postAt(event) && select(postAt(event)),
    },
    [...paths].map(([look, d]) => h(`path.${look}`, { d })),
  );
}
