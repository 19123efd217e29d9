// The shape of a large thread on one screen: each post is a block under the post that it answers,
// as wide as the branches below it, and coloured by its side towards that post.

const OUTLINE_FROM = 25;
const OUTLINE_MIN_ROWS = 6;

const hasOutline = () => state.thread.posts.length >= OUTLINE_FROM;

function sideTowardsParent(post) {
  if (!post.parent) return "all";
  const lead = post.lines.filter((line) => hasLink(line) && line.target.post === post.parent)
    .reduce((sum, line) => sum + signOf(line), 0);
  return sideOfLead(lead);
}

/** Posts are in reading order, so each one's replies follow it, and take its width between them. */
function outlineBlocks(all) {
  const blocks = new Map(all.map((post) => [post, { post, width: 0, x: 0, taken: 0 }]));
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
  return { blocks: [...blocks.values()], width: top.taken };
}

function outlineElement(shown) {
  const { blocks, width } = outlineBlocks(state.thread.posts);
  const rows = blocks.reduce((most, { post }) => Math.max(most, post.depth + 1), state.post ? 1 : OUTLINE_MIN_ROWS);
  const gap = width > 400 ? 0 : 0.12;
  const shape = ({ post, x, width: own }) => `M${x + gap} ${post.depth + 0.05}h${own - 2 * gap}v0.9h${2 * gap - own}z`;
  const routes = new Map();
  for (const block of blocks) {
    const look = `${sideTowardsParent(block.post)}.${shown.has(block.post) ? "" : "faint"}`;
    routes.set(look, (routes.get(look) ?? "") + shape(block));
  }
  const caption = h("p.caption", { dir: "auto" }, t("outline_hint"));
  function postAt(event) {
    const box = drawing.getBoundingClientRect();
    const x = ((event.clientX - box.left) / box.width) * width;
    const depth = Math.floor(((event.clientY - box.top) / box.height) * rows);
    return blocks.find((block) => block.post.depth === depth && block.x <= x && x < block.x + block.width)?.post;
  }
  const current = blocks.find((block) => block.post === state.post);
  const drawing = h("svg", {
    viewBox: `0 0 ${width} ${rows}`, preserveAspectRatio: "none", role: "img", "aria-label": t("outline_hint"),
    onmousemove(event) {
      const post = postAt(event);
      fill(caption, post ? [authorOf(post), " ", post.text.slice(0, 300)] : t("outline_hint"));
    },
    onclick(event) {
      const post = postAt(event);
      if (post) go(postHref(post), { replace: true });
    },
  }, [...routes].map(([look, d]) => h(`path.${look}`, { d })), current && h("path.current", { d: shape(current) }));
  const key = (side, name) => h("li", null, h(`i.swatch.${side}`), t(name).replace(/^\P{L}+/u, ""));
  return h(`div.outline.${state.post ? "small" : ""}`, null,
    h("ul.legend", null, key("for", "side_for"), key("against", "side_against"), key("neither", "side_other_replies"),
      data.isGuessed && h("li", null, estimateTag())),
    drawing, caption);
}
