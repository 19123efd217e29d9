// The argument map. A sentence has at most one link, so the links form trees; each is drawn with
// its root at the top left and arrows that point back towards it.

const NODE = { width: 216, height: 96, gapX: 48, gapY: 10 };
const LINK_KINDS = ["support", "link", "attack"];
const MAP = { treesAtOnce: 20, branchesOfAKind: 4, moreBranches: 20, depth: 8, nodes: 20 };
const ZOOM = { least: 0.2, most: 1.6, step: 1.25 };
let mappedPost;

/** A large thread is shown by its outline, and by the trees of the selected post alone. */
function drawMap(shownPosts) {
  const wanted = new Set(shownPosts);
  const isOutlined = hasOutline();
  const roots = new Set();
  for (const post of isOutlined ? [state.post].filter(Boolean) : state.thread.posts) {
    for (let line of post.lines.filter(isStop)) {
      while (hasLink(line)) line = line.target;
      roots.add(line);
    }
  }
  const trees = [];
  for (const root of roots) {
    const members = [root];
    for (const member of members) for (const source of linksTo(member)) members.push(source);
    if (members.some((member) => wanted.has(member.post))) trees.push({ root, members });
  }
  trees.sort((a, b) => (b.members.length > 1) - (a.members.length > 1));
  const position = trees.findIndex((tree) => tree.members.includes(state.line));
  const from = position < MAP.treesAtOnce ? 0 : position;
  mappedPost = state.post;
  fill(byId("map"),
    isOutlined && outlineElement(wanted),
    (state.post || !isOutlined) && (trees.length ? [
      h("div", { id: "trees" }, h("div", { id: "zoomed", style: { zoom: state.zoom } },
        paged(trees, (tree) => treeElement(tree, wanted), { first: MAP.treesAtOnce, from }))),
      zoomControl(),
    ] : h("p.empty", null, t("no_map"))));
}

function zoomControl() {
  function zoomTo(zoom) {
    state.zoom = Math.min(ZOOM.most, Math.max(ZOOM.least, zoom));
    byId("zoomed").style.setProperty("zoom", state.zoom);
  }
  function fit() {
    const pane = byId("trees");
    const overflows = () => pane.scrollHeight > pane.clientHeight || pane.scrollWidth > pane.clientWidth;
    for (zoomTo(1); overflows() && state.zoom > ZOOM.least;) zoomTo(state.zoom * 0.9);
  }
  return h("div.zoom.layouts", null,
    h("button", { id: "zoom-out", "aria-label": t("zoom_out"), onclick: () => zoomTo(state.zoom / ZOOM.step) }, "−"),
    h("button", { id: "zoom-fit", onclick: fit }, t("zoom_fit")),
    h("button", { id: "zoom-in", "aria-label": t("zoom_in"), onclick: () => zoomTo(state.zoom * ZOOM.step) }, "+"));
}

function treeElement({ root, members }, wanted) {
  const element = h("div.tree");
  const opened = new Map();
  const focus = members.includes(state.line) ? state.line : members.find((line) => line.post === state.post);
  const path = focus ? [focus] : [];
  // Of a large thread, one step up is context enough.
  const reach = hasOutline() ? 2 : MAP.depth;
  while (path.length > 0 && path.length < reach && hasLink(path.at(-1))) path.push(path.at(-1).target);
  const top = path.at(-1) ?? root;

  function draw() {
    const { nodes, rows, columns } = layOut(top, new Set(path), opened, wanted);
    const width = columns * (NODE.width + NODE.gapX) - NODE.gapX;
    const height = rows * (NODE.height + NODE.gapY) - NODE.gapY;
    const open = (line) => {
      opened.set(line, (opened.get(line) ?? 0) + MAP.moreBranches);
      draw();
      element.querySelector(`.node[data-line="${line.n}"]`).focus({ preventScroll: true });
    };
    fill(element,
      top !== root && h("a.more", { href: lineHref(top.target) }, t("map_up")),
      h("div.canvas", { style: { width: `${width}px`, height: `${height}px` } },
        h("svg", { width, height }, nodes.filter((node) => node.parent).map(arrowElement)),
        nodes.map((node) => nodeElement(node, wanted, open))));
    markSelection(element);
  }
  draw();
  return element;
}

/** Gives each node a row and a column. What a large tree has no room for is counted in `hidden`. */
function layOut(top, path, opened, wanted) {
  const rank = (line) => 2 * path.has(line) + wanted.has(line.post);
  const root = { line: top, column: 0 };
  const queue = [root];
  for (const node of queue) {
    const sources = linksTo(node.line);
    const isAside = hasOutline() && node.line.post !== state.post;
    const hasRoom = !isAside && node.column < MAP.depth && queue.length < MAP.nodes;
    const room = (hasRoom ? MAP.branchesOfAKind : 0) + (opened.get(node.line) ?? 0);
    const mostDiscussed = (kind) => sources
      .filter((line) => linkKind(line) === kind)
      .sort((a, b) => rank(b) - rank(a) || b.sources.length - a.sources.length)
      .filter((line, place) => place < room || path.has(line) || (isAside && line.post === state.post))
      .sort((a, b) => a.n - b.n);
    node.children = LINK_KINDS.flatMap(mostDiscussed).map((line) => ({ line, parent: node, column: node.column + 1 }));
    node.hidden = sources.length - node.children.length;
    queue.push(...node.children);
  }
  const nodes = [];
  let rows = 0;
  for (const stack = [root]; stack.length;) {
    const node = stack.pop();
    node.row = node.children.length ? rows : rows++;
    nodes.push(node);
    stack.push(...[...node.children].reverse());
  }
  return { nodes, rows, columns: queue.at(-1).column + 1 };
}

const cornerOf = (node) => [node.column * (NODE.width + NODE.gapX), node.row * (NODE.height + NODE.gapY)];

function nodeElement(node, wanted, open) {
  const { line, hidden } = node;
  const [left, top] = cornerOf(node);
  const role = isArgument(line) ? line.role : "none";
  const size = { left, top, width: NODE.width, height: NODE.height };
  const style = Object.fromEntries(Object.entries(size).map(([key, value]) => [key, `${value}px`]));
  return h(`div.slot.${wanted.has(line.post) ? "" : "faint"}`, { style },
    h(`div.node.${role}.${origin(line.score)}`, { ...selectable(line), tabindex: 0, title: textOf(line) },
      h("header", null,
        h("span.role", null, t(`role_${line.role}`)),
        node.parent && h(`span.kind.${linkKind(line)}`, null, t(`link_${linkKind(line)}`)),
        authorOf(line.post)),
      h("p", { dir: "auto" }, marked(textOf(line)))),
    hidden > 0 && h("button.unfold", { title: t("show_more", hidden), onclick: () => open(line) },
      `+${number(hidden)}`));
}

/** Each kind of link has its own lane and its own place on the parent, so no two kinds cross. */
function arrowElement(node) {
  const { line } = node;
  const lane = LINK_KINDS.indexOf(linkKind(line));
  const [[x, y], [parentX, parentY]] = [cornerOf(node), cornerOf(node.parent)];
  const [tipX, port] = [parentX + NODE.width + 2, 30 + 18 * lane];
  const [fromY, toY, laneX] = [y + port, parentY + port, x - 14 - 6 * lane];
  // Drawn from the tip, so that the dashes of arrows that share a lane fall on each other
  const turn = fromY === toY ? "" : `H${laneX - 6}q6 0 6 6V${fromY - 6}q0 6 6 6`;
  const route = `M${tipX + 8} ${toY}${turn}H${x}`;
  const shape = arrowShape(route, tipX, toY, `${linkKind(line)}.${origin(line.linkScore)}`);
  shape.append(
    h("path.grip", { d: `M${x} ${fromY}H${fromY === toY ? tipX : laneX}` }),
    h("title", null, `${t(`link_${linkKind(line)}`)} · ${originText(line, line.linkScore)}`));
  shape.dataset.line = line.n;
  shape.addEventListener("click", () => select(line));
  return shape;
}

/** An attack has a bar across its tip, so that it differs from support in more than colour. */
function arrowShape(route, x, y, classes) {
  const bar = classes.startsWith("attack") ? `M${x - 1} ${y - 7}h2.5v14h-2.5z` : "";
  return h(`g.arrow.${classes}`, null,
    h("path.shaft", { d: route }),
    h("path.head", { d: `M${x} ${y}l9 -4.5v9z${bar}` }));
}
