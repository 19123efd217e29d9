// The map view: a thread's posts beside its argument map.

import { byId, choice, fill, h, reveal } from "./dom.js";
import { drawInspector } from "./inspector.js";
import { drawMap } from "./map.js";
import { hasLink, isInMap, report } from "./model.js";
import { drawPosts, rangeAroundSelection } from "./posts.js";
import { go, href, redraw, route } from "./router.js";
import { isSearching, matches } from "./search.js";
import { isLarge, markSelection, readSelection, select, selected } from "./selection.js";
import { t } from "./words.js";

const LAYOUTS = ["posts", "both", "map"];

let layout = window.innerWidth >= 860 ? "both" : "posts";
let drawn = {};

/** Within a thread, only what must change is drawn again, so that the reader keeps their place. */
export function drawThread(how) {
  readSelection();
  const { thread, post, line } = selected;
  if (!thread?.posts.length) {
    fill(byId("main"), h("p.page.note", t("no_posts")));
    return;
  }
  const before = how !== "again" && byId("thread") && drawn.thread === thread ? drawn : null;
  const query = route.params.get("q");
  const hasMoved = !before || before.post !== post || before.line !== line;
  if (!before) drawPanes();

  const isInRange = before && (!post || byId(`post-${post.number}`));
  route.memory.posts = isInRange
    ? before.range
    : (!before && route.memory.posts) || rangeAroundSelection();
  if (!before || route.memory.posts !== before.range || query !== before.query) {
    const top = byId("posts").scrollTop;
    drawPosts(route.memory.posts);
    byId("posts").scrollTop = top;
  }
  const isOffMap = line && isInMap(line) && !byId(`map-line-${line.n}`);
  if (!before || isOffMap || (isLarge() && post !== before.post)) drawMap();
  drawn = { thread, post, line, query, range: route.memory.posts };

  drawMatches();
  drawInspector();
  markSelection(byId("thread"));
  if (hasMoved) revealSelection();
  if (how === "new") focusSelection();
}

function drawPanes() {
  const { threads } = report;
  const titles = threads.map((thread) => [thread, thread.title]);
  const open = (thread) => go(href({ thread: thread.n + 1 }));
  fill(
    byId("main"),
    h(
      "div",
      { id: "thread" },
      h(
        "div.thread-bar",
        h(threads.length > 1 ? "h1.unseen" : "h1", { dir: "auto" }, selected.thread.title),
        threads.length > 1 &&
          choice({ id: "picker", "aria-label": t("thread") }, titles, selected.thread, open),
        h("div.row", { id: "matches" }),
        h("div.segments.screen-only", LAYOUTS.map(layoutButton)),
      ),
      h(
        `div.panes.${layout}`,
        h("section.pane", { id: "posts", "aria-label": t("layout_posts") }),
        h("section", { id: "map", "aria-label": t("layout_map") }),
        h("aside", {
          id: "inspector",
          "aria-label": t("selected_sentence"),
          "aria-live": "polite",
        }),
      ),
    ),
  );
}

function layoutButton(wanted) {
  function onclick() {
    layout = wanted;
    redraw();
    revealSelection();
  }
  return h(
    "button",
    { id: `layout-${wanted}`, "aria-pressed": wanted === layout, onclick },
    t(`layout_${wanted}`),
  );
}

/** A search hides no post here. It marks the words, and offers to go from one match to the next. */
function drawMatches() {
  const found = isSearching() ? report.posts.filter(matches) : [];
  fill(
    byId("matches"),
    isSearching() && [
      h("span.note", { role: "status" }, t("n_matches", found.length)),
      found.length > 0 &&
        h(
          "div.segments",
          h(
            "button",
            {
              id: "previous-match",
              "aria-label": t("previous_match"),
              onclick: () => goToMatch(-1),
            },
            "↑",
          ),
          h(
            "button",
            { id: "next-match", "aria-label": t("next_match"), onclick: () => goToMatch(1) },
            "↓",
          ),
        ),
    ],
  );
}

export function goToMatch(direction) {
  const found = report.posts.filter(matches);
  if (direction < 0) found.reverse();
  const here = selected.post?.number ?? selected.thread.posts[0].number - 0.5;
  const next = found.find((post) => (post.number - here) * direction > 0) ?? found[0];
  if (next) select(next);
}

const inPosts = ({ post, line }) =>
  line ? byId(`posts-line-${line.n}`) : post && byId(`post-${post.number}`);
const inMap = ({ line }) => line && byId(`map-line-${line.n}`);

function revealSelection() {
  if (inPosts(selected)) reveal(inPosts(selected), byId("posts"));
  if (inMap(selected)) reveal(inMap(selected), byId("trees"));
}

function focusSelection() {
  (layout === "map" ? inMap : inPosts)(selected)?.focus({ preventScroll: true });
}

function moveTo(line) {
  if (!line) return;
  select(line.post, line);
  focusSelection();
}

/** Selects the next or the previous claim, premise or linked sentence. */
function step(direction) {
  const { thread, post, line } = selected;
  const stops = thread.posts.flatMap((own) => own.lines.filter(isInMap));
  if (direction < 0) stops.reverse();
  const here = line?.n ?? (post?.lines.length ? post.lines[0].n - 0.5 : null);
  moveTo(stops.find((stop) => here === null || (stop.n - here) * direction > 0));
}

export const THREAD_KEYS = {
  j: () => step(1),
  k: () => step(-1),
  f: () => moveTo(selected.line && hasLink(selected.line) && selected.line.target),
  Escape: () => select(selected.line && selected.post),
};
