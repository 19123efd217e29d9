// One tree of the argument map, with its root at the top left and arrows that point back to it.

import { byId, fill, h } from "./dom.js";
import { hasLink, isArgument, linkKind, linksTo, textOf } from "./model.js";
import { authorOf, lineHref, origin, originText } from "./parts.js";
import { isLarge, markSelection, select, selectable, selected } from "./selection.js";
import { number, t } from "./words.js";

export const LINK_KINDS = ["support", "link", "attack"];

const NODE = { width: 250, height: 112, gapX: 52, gapY: 12 };
const ROOM = { branchesOfAKind: 4, moreBranches: 20, depth: 8, nodes: 20 };

export function treeElement({ root, members }) {
  const element = h("div.tree");
  const opened = new Map();
  const path = pathToSelection(members);
  const top = path.at(-1) ?? root;

  function unfold(line) {
    opened.set(line, (opened.get(line) ?? 0) + ROOM.moreBranches);
    draw();
    byId(`map-line-${line.n}`).focus({ preventScroll: true });
  }
  function draw() {
    const { nodes, rows, columns } = layOut(top, new Set(path), opened);
    const width = columns * (NODE.width + NODE.gapX) - NODE.gapX;
    const height = rows * (NODE.height + NODE.gapY) - NODE.gapY;
    fill(
      element,
      top !== root && h("a.up", { href: lineHref(top.target) }, t("map_up")),
      h(
        "div.canvas",
        { style: { width: `${width}px`, height: `${height}px` } },
        h(
          "svg",
          { width, height, "aria-hidden": true },
          nodes.filter((node) => node.parent).map(arrowElement),
        ),
        nodes.map((node) => nodeElement(node, unfold)),
      ),
    );
    markSelection(element);
  }
  draw();
  return element;
}

/** From the selection towards the root. In a large thread, one step beyond its post is enough. */
function pathToSelection(members) {
  const { line, post } = selected;
  const start = members.includes(line) ? line : members.find((own) => own.post === post);
  const path = start ? [start] : [];
  const goesOn = (last) => hasLink(last) && (!isLarge() || last.post === post);
  while (start && path.length < ROOM.depth && goesOn(path.at(-1))) path.push(path.at(-1).target);
  return path;
}

/** Gives each node a row and a column. What a large tree has no room for is `hidden`. */
function layOut(top, path, opened) {
  const root = { line: top, column: 0 };
  const queue = [root];
  for (const node of queue) {
    const sources = linksTo(node.line);
    const isAside = isLarge() && node.line.post !== selected.post;
    const hasRoom = !isAside && node.column < ROOM.depth && queue.length < ROOM.nodes;
    const room = (hasRoom ? ROOM.branchesOfAKind : 0) + (opened.get(node.line) ?? 0);
    const mostDiscussed = (kind) =>
      sources
        .filter((line) => linkKind(line) === kind)
        .sort((a, b) => path.has(b) - path.has(a) || b.sources.length - a.sources.length)
        .filter(
          (line, place) =>
            place < room || path.has(line) || (isAside && line.post === selected.post),
        )
        .sort((a, b) => a.n - b.n);
    node.children = LINK_KINDS.flatMap(mostDiscussed).map((line) => ({
      line,
      parent: node,
      column: node.column + 1,
    }));
    node.hidden = sources.length - node.children.length;
    queue.push(...node.children);
  }
  const nodes = [];
  const stack = [root];
  let rows = 0;
  while (stack.length) {
    const node = stack.pop();
    node.row = node.children.length ? rows : rows++;
    nodes.push(node);
    stack.push(...node.children.toReversed());
  }
  return { nodes, rows, columns: queue.at(-1).column + 1 };
}

const cornerOf = (node) => [
  node.column * (NODE.width + NODE.gapX),
  node.row * (NODE.height + NODE.gapY),
];

function nodeElement(node, unfold) {
  const { line, hidden } = node;
  const [left, top] = cornerOf(node);
  const role = isArgument(line) ? line.role : "none";
  const style = {
    left: `${left}px`,
    top: `${top}px`,
    width: `${NODE.width}px`,
    height: `${NODE.height}px`,
  };
  return h(
    "div.slot",
    { style },
    h(
      `div.node.${role}.${origin(line.score)}`,
      { ...selectable(line, "map"), tabindex: 0, title: textOf(line) },
      h(
        "div.label",
        h("span", t(`role_${line.role}`)),
        node.parent && h(`span.kind.${linkKind(line)}`, t(`link_${linkKind(line)}`)),
        authorOf(line.post),
      ),
      h("p", { dir: "auto" }, textOf(line)),
    ),
    hidden > 0 &&
      h(
        "button.unfold",
        { "aria-label": t("show_more", hidden), onclick: () => unfold(line) },
        `+${number(hidden)}`,
      ),
  );
}

/** Each kind of link has its own lane and its own place on the parent, so no two kinds cross. */
function arrowElement(node) {
  const { line } = node;
  const lane = LINK_KINDS.indexOf(linkKind(line));
  const [x, y] = cornerOf(node);
  const [parentX, parentY] = cornerOf(node.parent);
  const tipX = parentX + NODE.width + 2;
  const laneX = x - 14 - 6 * lane;
  const port = 36 + 20 * lane;
  const [fromY, toY] = [y + port, parentY + port];
  // Drawn from the tip, so that the dashes of arrows that share a lane fall on each other
  const turn = fromY === toY ? "" : `H${laneX - 6}q6 0 6 6V${fromY - 6}q0 6 6 6`;
  const shape = arrowShape(
    `M${tipX + 8} ${toY}${turn}H${x}`,
    tipX,
    toY,
    `${linkKind(line)}.${origin(line.linkScore)}`,
  );
  shape.append(
    h("path.grip", { d: `M${x} ${fromY}H${fromY === toY ? tipX : laneX}` }),
    h("title", `${t(`link_${linkKind(line)}`)} · ${originText(line, line.linkScore)}`),
  );
  shape.dataset.line = line.n;
  shape.addEventListener("click", () => select(line.post, line));
  return shape;
}

/** An attack has a bar across its tip, so that it differs from support in more than colour. */
export function arrowShape(path, x, y, classes) {
  const bar = classes.startsWith("attack") ? `M${x - 1} ${y - 7}h2.5v14h-2.5z` : "";
  return h(
    `g.arrow.${classes}`,
    h("path.shaft", { d: path }),
    h("path.head", { d: `M${x} ${y}l9 -4.5v9z${bar}` }),
  );
}
