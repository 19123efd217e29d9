// What stands round every view: the title, the tabs, the search, the language and the keys.

import { drawComments } from "./comments.js";
import { byId, choice, fill, h, showDialog } from "./dom.js";
import { drawFindings } from "./findings.js";
import { go, href, hrefWith, redraw, route } from "./router.js";
import { THREAD_KEYS, drawThread, goToMatch } from "./thread.js";
import { given, language, setLanguage, t } from "./words.js";

const TYPING_PAUSE_MS = 150;

/** Each view's function, in the order of the tabs. */
export const VIEWS = { findings: drawFindings, comments: drawComments, map: drawThread };

export function viewName(views = VIEWS) {
  const { params } = route;
  if (params.has("post") || params.has("thread")) return "map";
  if (params.has("theme")) return "comments";
  return Object.hasOwn(views, params.get("view")) ? params.get("view") : "findings";
}

/** Draws the frame, and then the content with `draw`. Only a page with `views` has tabs. */
export function drawPage({ title, home, actions, views, draw = views[viewName(views)] }, how) {
  const current = views && viewName(views);
  const tab = (name) =>
    h(
      "a",
      {
        id: `tab-${name}`,
        href: href({ view: name }),
        "aria-current": name === current ? "page" : null,
      },
      t(`tab_${name}`),
    );
  document.title = current && current !== "findings" ? `${t(`tab_${current}`)} · ${title}` : title;
  document.body.dataset.view = current ?? "";
  fill(
    byId("brand"),
    h("button.skip", { onclick: () => byId("main").focus() }, t("skip_to_content")),
    home,
    h("span.title", { dir: "auto" }, title),
  );
  fill(
    byId("actions"),
    actions,
    languageChoice(),
    h("button.quiet", { id: "help", onclick: showHelp }, t("help")),
  );
  fill(byId("tabs"), views && Object.keys(views).map(tab));
  byId("tabs").hidden = byId("search-box").hidden = !views;
  byId("tabs").setAttribute("aria-label", t("views"));
  drawSearch();
  if (how === "new") window.scrollTo(0, 0);
  draw(how);
  const isFocusLost =
    document.activeElement === document.body && navigator.userActivation?.hasBeenActive;
  if (how === "new" && isFocusLost) byId("main").focus({ preventScroll: true });
}

function languageChoice() {
  const options = Object.entries(given.words).map(([code, words]) => [code, words.language]);
  return choice(
    { id: "language", "aria-label": t("choose_language") },
    options,
    language(),
    (code) => {
      setLanguage(code);
      redraw();
    },
  );
}

function drawSearch() {
  const input = byId("search");
  input.placeholder = input.ariaLabel = t("search");
  if (document.activeElement !== input) input.value = route.params.get("q") ?? "";
}

let pendingSearch;

function search() {
  clearTimeout(pendingSearch);
  const q = byId("search").value;
  if (q === (route.params.get("q") ?? "")) return;
  if (["comments", "map"].includes(viewName())) go(hrefWith({ q }), { replace: true });
  else go(href({ view: "comments", q }));
}

byId("search").addEventListener("input", () => {
  clearTimeout(pendingSearch);
  pendingSearch = setTimeout(search, TYPING_PAUSE_MS);
});

byId("search").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  search();
  if (viewName() === "map") goToMatch(event.shiftKey ? -1 : 1);
  else byId("main").focus();
});

function showHelp() {
  const keys = [
    ["/", "search"],
    ["1 2", "views"],
    ["j k", "move"],
    ["f", "follow"],
    ["Esc", "leave"],
    ["?", "help"],
  ];
  showDialog(
    t("help"),
    ["help_themes", "help_counts", "help_roles", "help_guessed"].map((key) => h("p", t(key))),
    h("h3", t("keys")),
    h(
      "dl.keys",
      keys.map(([names, key]) => [
        h(
          "dt",
          names.split(" ").map((name) => h("kbd", name)),
        ),
        h("dd", t(`key_${key}`)),
      ]),
    ),
  );
}

function stepCard(direction) {
  const cards = [...document.querySelectorAll("main article")];
  const next =
    cards[Math.max(0, cards.indexOf(document.activeElement.closest("article")) + direction)];
  next?.querySelector("a").focus();
}

const KEYS = {
  "/": () => byId("search").focus(),
  "?": showHelp,
  1: () => go(href()),
  2: () => go(href({ view: "map" })),
  j: () => stepCard(1),
  k: () => stepCard(-1),
};

document.addEventListener("keydown", (event) => {
  const { view } = document.body.dataset;
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  const isTyping =
    event.target.matches("input, select, textarea") || document.querySelector("dialog");
  if (isModified || isTyping || !Object.hasOwn(VIEWS, view)) return;
  const keys = view === "map" ? { ...KEYS, ...THREAD_KEYS } : KEYS;
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});
