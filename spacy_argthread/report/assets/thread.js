// The thread view: the posts beside the map, and the selection that they share.

let shownPosts = [];

function drawThread() {
  const passes = postFilter();
  const matching = new Map();
  for (const thread of threads) {
    const found = thread.posts.filter((post) => passes(post) && postMatches(post));
    if (found.length) matching.set(thread, found);
  }
  if (!matching.has(state.thread) && !state.post) state.thread = matching.keys().next().value ?? state.thread;
  if (!state.thread) {
    fill(byId("thread"), h("p.empty", null, t("no_posts")));
    return;
  }
  const all = state.thread.posts;
  const found = new Set(matching.get(state.thread));
  shownPosts = all.filter((post) => found.has(post) || post === state.post);

  const option = (thread) => h("option", { value: thread.n, selected: thread === state.thread ? "" : null },
    `${thread.title} (${number(matching.get(thread)?.length ?? 0)})`);
  fill(byId("thread"),
    h("div.thread-bar", null,
      threads.length > 1 && h("select", {
        id: "picker", "aria-label": t("thread"),
        onchange(event) { go(`#thread=${Number(event.target.value) + 1}`); byId("picker").focus(); },
      }, threads.filter((thread) => matching.has(thread) || thread === state.thread).map(option)),
      isFiltered() && h("span", { id: "shown", role: "status" }, t("n_shown", { n: found.size, all: all.length })),
      legend(),
      h("div.layouts", null, ["posts", "both", "map"].map(layoutButton))),
    h(`div.panes.${state.layout}`, null,
      h("section", { id: "posts", "aria-label": t("layout_posts") }),
      h("section", { id: "map", "aria-label": t("layout_map") })),
    h("aside", { id: "inspector", "aria-live": "polite" }));
  drawPosts(shownPosts);
  drawMap(shownPosts);
  showSelection();
}

function layoutButton(layout) {
  return h("button", {
    id: `layout-${layout}`,
    "aria-pressed": layout === state.layout,
    onclick() { state.layout = layout; drawThread(); byId(`layout-${layout}`).focus(); },
  }, t(`layout_${layout}`));
}

/** The attributes of an element that selects `line`. */
function selectable(line) {
  return {
    "data-line": line.n,
    role: "button",
    onclick() { if (window.getSelection().isCollapsed) select(line); },
    onkeydown(event) {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      select(line);
    },
  };
}

function select(line) {
  go(line ? lineHref(line) : `#thread=${state.thread.n + 1}`, { replace: true });
}

const elementOf = (line, pane) => byId(pane).querySelector(`[role=button][data-line="${line.n}"]`);

/** Brings the selection into sight, drawing a pane again only if the selection is not in it. */
function showSelection() {
  const { post, line } = state;
  if (post && !shownPosts.includes(post)) return drawThread();
  if (post && !byId(`post-${post.n}`)) drawPosts(shownPosts);
  if ((line && isStop(line) && !elementOf(line, "map")) || (hasOutline() && post !== mappedPost)) drawMap(shownPosts);
  drawInspector();
  markSelection(byId("thread"));
  const inPosts = line ? elementOf(line, "posts") : post && byId(`post-${post.n}`);
  const inMap = line && elementOf(line, "map");
  if (inPosts) reveal(inPosts, byId("posts"));
  if (inMap) reveal(inMap, byId("trees"));
}

function markSelection(within) {
  const { line, post } = state;
  const related = new Set(line ? [...linksTo(line), hasLink(line) && line.target] : []);
  for (const element of within.querySelectorAll("[data-line]")) {
    const own = lines[element.dataset.line];
    const isArrow = element.classList.contains("arrow");
    element.classList.toggle("selected", own === line);
    element.classList.toggle("related", related.has(own) && (!isArrow || own.target === line));
  }
  for (const element of within.querySelectorAll(".post")) {
    element.classList.toggle("current", element.id === `post-${post?.n}`);
  }
}

function focusSelection() {
  const pane = state.layout === "map" ? "map" : "posts";
  const element = state.line ? elementOf(state.line, pane) : state.post && byId(`post-${state.post.n}`);
  element?.focus({ preventScroll: true });
}

/** Selects the next or the previous claim, premise or linked sentence. */
function stepSelection(by) {
  const stops = shownPosts.flatMap((post) => post.lines.filter(isStop));
  if (by < 0) stops.reverse();
  const here = state.line?.n ?? (state.post?.lines.length ? state.post.lines[0].n - 0.5 : null);
  const next = stops.find((line) => here === null || (line.n - here) * by > 0);
  if (!next) return;
  select(next);
  focusSelection();
}
