// The argument map. A sentence has at most one link, so the links form trees.

import { byId, fill, h, paged } from "./dom.js";
import { hasLink, isInMap, linksTo } from "./model.js";
import { outlineElement } from "./outline.js";
import { isLarge, select, selected } from "./selection.js";
import { LINK_KINDS, arrowShape, treeElement } from "./tree.js";
import { t } from "./words.js";

const TREES_AT_ONCE = 20;
const ZOOM = { least: 0.02, readable: 0.7, most: 2, step: 1.25 };

let zoom = 1;

export function drawMap() {
  const { thread, post, line } = selected;
  if (isLarge() && !post) {
    fill(byId("map"), outlineElement());
    return;
  }
  const trees = treesOf(isLarge() ? [post] : thread.posts);
  const position = trees.findIndex(({ members }) => members.includes(line));
  const start = position < TREES_AT_ONCE ? 0 : position;
  const range = { start, end: start + TREES_AT_ONCE };
  fill(
    byId("map"),
    h(
      "div.map-bar",
      isLarge() &&
        h("button", { id: "whole-thread", onclick: () => select(null) }, `← ${t("overview")}`),
      legend(),
      trees.length > 0 && zoomButtons(),
    ),
    h(
      "div.pane",
      { id: "trees" },
      trees.length
        ? h("div", { id: "zoomed" }, paged(trees, treeElement, { step: TREES_AT_ONCE, range }))
        : h("p.note", t("no_map")),
    ),
  );
  if (trees.length) shrinkUntil(fitsAcross, ZOOM.readable);
}

function treesOf(posts) {
  const roots = new Set();
  for (let line of posts.flatMap((post) => post.lines.filter(isInMap))) {
    while (hasLink(line)) line = line.target;
    roots.add(line);
  }
  const trees = [...roots].map((root) => ({ root, members: [root] }));
  for (const { members } of trees) {
    for (const member of members) for (const source of linksTo(member)) members.push(source);
  }
  return trees.sort((a, b) => (b.members.length > 1) - (a.members.length > 1));
}

function zoomTo(wanted) {
  zoom = Math.min(ZOOM.most, Math.max(ZOOM.least, wanted));
  byId("zoomed").style.setProperty("zoom", zoom);
}

const fitsAcross = (pane) => pane.scrollWidth <= pane.clientWidth;
const fitsWhole = (pane) => fitsAcross(pane) && pane.scrollHeight <= pane.clientHeight;

/** The trees wrap differently at each size, so the size that fits is found by trying. */
function shrinkUntil(fits, least) {
  zoomTo(1);
  while (!fits(byId("trees")) && zoom > least) zoomTo(zoom * 0.92);
}

function zoomButtons() {
  return h(
    "div.segments",
    h(
      "button",
      { id: "zoom-out", "aria-label": t("zoom_out"), onclick: () => zoomTo(zoom / ZOOM.step) },
      "−",
    ),
    h(
      "button",
      { id: "zoom-fit", onclick: () => shrinkUntil(fitsWhole, ZOOM.least) },
      t("zoom_fit"),
    ),
    h(
      "button",
      { id: "zoom-in", "aria-label": t("zoom_in"), onclick: () => zoomTo(zoom * ZOOM.step) },
      "+",
    ),
  );
}

function legend() {
  const arrow = (kind) =>
    h("svg", { width: 28, height: 14, "aria-hidden": true }, arrowShape("M28 7H9", 1, 7, kind));
  return h(
    "ul.legend",
    LINK_KINDS.map((kind) => h("li", arrow(kind), t(`link_${kind}`))),
    h("li", h("span.tag.guessed", t("guessed")), h("span.tag.given", t("given"))),
  );
}
