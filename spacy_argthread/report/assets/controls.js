// What stands round both views: the heading, the filters, the accuracy note and the help.

const VIEWS = ["digest", "thread"];
const MAX_SUGGESTIONS = 50;

function drawFrame() {
  const title = data.title ?? (threads.length === 1 ? threads[0].title : t("report"));
  const totals = ["threads", "posts", "people"].map((key) => t(`n_${key}`, data.totals[key]));
  document.title = title;
  document.documentElement.lang = state.lang;
  fill(byId("masthead"),
    h("div.heading", null, h("h1", { dir: "auto", title }, title), h("p", null, totals.join(" · "))),
    h("div.tabs", { role: "tablist" }, VIEWS.map(viewTab)),
    h("div.extras", null,
      h("select", { id: "language", "aria-label": t("choose_language"), onchange: (event) => setLanguage(event.target.value) },
        Object.entries(data.words).map(([lang, words]) => (
          h("option", { value: lang, lang, selected: lang === state.lang ? "" : null }, words.language)))),
      correctionToggle(),
      h("button.plain", { onclick: showHelp }, t("help"))));
  fill(byId("warnings"), data.notes[state.lang].warnings.map((warning) => h("p", null, warning)));
  drawControls();
  drawCorrectionBar();
}

function trustNote() {
  const { anonymous_posts: anonymous, rejected } = data.totals;
  const counts = Object.entries({ anonymous, rejected, corrections: countCorrections() }).filter(([, n]) => n > 0);
  return [...data.notes[state.lang].provenance, ...counts.map(([key, n]) => t(`${key}_note`, n))].join(" ");
}

function viewTab(view) {
  const other = VIEWS.find((name) => name !== view);
  return h("button", {
    id: `tab-${view}`,
    role: "tab",
    "aria-controls": view,
    onclick: () => go(viewHref(view)),
    onkeydown(event) {
      if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
      go(viewHref(other));
      byId(`tab-${other}`).focus();
    },
  }, t(view === "thread" && threads.length > 1 ? "threads" : view));
}

function drawControls() {
  fill(byId("controls"),
    h("input", {
      id: "search", type: "search", value: state.query, placeholder: t("search"), "aria-label": t("search"),
      oninput: (event) => { setQuery(event.target.value); refreshSoon(); },
    }),
    authors.size > 0 && authorControl(),
    data.fields.length > 0 && fieldControl(),
    copySets.length > 0 && h("label", null,
      h("input", {
        id: "copies", type: "checkbox", checked: state.copiesOnce ? "" : null,
        onchange: (event) => { state.copiesOnce = event.target.checked; refresh(); },
      }),
      t("copies_once")),
    confidenceControl(),
    h("div", { id: "chips" }));
  drawChips();
}

function authorControl() {
  const suggestions = h("datalist", { id: "authors" });
  function suggest() {
    const part = searchForm(state.author);
    const names = [...authors].filter((name) => searchForm(name).includes(part));
    fill(suggestions, names.slice(0, MAX_SUGGESTIONS).map((name) => h("option", { value: name })));
  }
  return [suggestions, h("input", {
    id: "author", type: "search", list: "authors", value: state.author, autocomplete: "off",
    placeholder: t("author"), "aria-label": t("author"), onfocus: suggest,
    oninput: (event) => { state.author = event.target.value.trim(); suggest(); refreshSoon(); },
  })];
}

function fieldControl() {
  const option = (value, text) => h("option", { value }, text);
  const values = h("select", {
    id: "value", "aria-label": t("choose_value"), hidden: "",
    onchange() {
      state.fields.add(Number(values.value));
      values.value = "";
      refresh();
    },
  });
  const fields = h("select", {
    id: "field", "aria-label": t("choose_field"),
    onchange() {
      const counts = new Map();
      const name = fields.value ? fieldNames[fields.value] : null;
      for (const post of posts) {
        for (const n of post.fields) if (data.fields[n][0] === name) counts.set(n, (counts.get(n) ?? 0) + 1);
      }
      const { compare } = new Intl.Collator(state.lang, { numeric: true });
      const sorted = [...counts.keys()].sort((a, b) => compare(data.fields[a][1], data.fields[b][1]));
      fill(values, option("", t("choose_value")),
        sorted.map((n) => option(n, `${data.fields[n][1]} (${number(counts.get(n))})`)));
      values.hidden = name === null;
    },
  }, option("", t("choose_field")), fieldNames.map((name, i) => option(i, name)));
  return [fields, values];
}

function confidenceControl() {
  if (lines.every((line) => (line.score ?? 1) === 1 && (line.linkScore ?? 1) === 1)
    && data.verdicts.every(([, , score]) => (score ?? 1) === 1)) return null;
  const shown = h("output", { for: "confidence" }, percent(state.confidence));
  return h("label.confidence", { title: t("confidence_about") }, t("confidence"), h("input", {
    id: "confidence", type: "range", min: 0, max: 100, step: 5, value: Math.round(state.confidence * 100),
    oninput(event) {
      state.confidence = event.target.value / 100;
      shown.textContent = percent(state.confidence);
      refreshSoon();
    },
  }), shown);
}

function drawChips() {
  const chip = (n) => h("button.chip", {
    title: t("remove_filter"),
    onclick() { state.fields.delete(n); refresh(); byId("field").focus(); },
  }, h("bdi", null, data.fields[n].join(": ")), "×");
  const theme = state.theme && h("a.chip", { href: digestHref({ theme: null }), title: t("remove_filter") },
    themeName(state.theme), "×");
  fill(byId("chips"), theme, [...state.fields].map(chip), isFiltered() && h("button.plain", {
    id: "clear",
    onclick() {
      clearFilters();
      drawControls();
      refresh();
      if (state.view === "digest") go(digestHref(), { replace: true });
      byId("search").focus();
    },
  }, t("clear_filters")));
  fill(byId("provenance"), h("p", null, trustNote()));
  // On paper there are no controls, and the foot of the page may be many sheets away.
  fill(byId("print-notes"),
    isFiltered() && h("p.filters", null, t("filtered", { filters: activeFilters().join(" · ") })),
    h("p", null, trustNote()));
}

function legend() {
  const arrow = (kind) => h("svg", { width: 30, height: 14, "aria-hidden": true },
    arrowShape("M30 7H9", 1, 7, kind));
  return h("ul.legend", null,
    ["claim", "premise"].map((role) => h("li", null, h(`span.line.${role}`, null, t(`role_${role}`)))),
    ["support", "attack", "link"].map((kind) => h("li", null, arrow(kind), t(`link_${kind}`))),
    h("li", null, h("span.tag.guessed", null, t("guessed")), h("span.tag.given", null, t("given"))));
}

function showHelp() {
  const keys = [["/", "search"], ["1 2", "views"], ["j k", "move"], ["Enter", "open"], ["f", "follow"],
    ["Esc", "leave"], ["?", "help"]];
  fill(byId("help"),
    h("form", { method: "dialog" }, h("h2", null, t("help")), h("button.plain", null, t("close"))),
    legend(),
    ["help_roles", "help_guessed", "help_groups", "help_counts"].map((key) => h("p", null, t(key))),
    h("p", null, trustNote()),
    h("h3", null, t("keys")),
    h("dl", null, keys.map(([names, key]) => [
      h("dt", null, names.split(" ").map((name) => h("kbd", null, name))),
      h("dd", null, t(`key_${key}`)),
    ])),
  ).showModal();
}
