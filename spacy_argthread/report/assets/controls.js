// What stands round both views: the heading, the filters, the accuracy note and the help.

const VIEWS = ["digest", "thread"];
const MAX_SUGGESTIONS = 50;

function drawFrame() {
  const title = data.title ?? (threads.length === 1 ? threads[0].title : t("report"));
  const totals = ["threads", "posts", "people"].map((key) => t(`n_${key}`, data.totals[key]));
  const otherLang = state.lang === "en" ? "ja" : "en";
  document.title = title;
  document.documentElement.lang = state.lang;
  fill(byId("masthead"),
    h("div.heading", null, h("h1", { dir: "auto", title }, title), h("p", null, totals.join(" · "))),
    h("div.tabs", { role: "tablist" }, VIEWS.map(viewTab)),
    h("div.extras", null,
      h("button.plain", { id: "language", lang: otherLang, onclick: () => setLanguage(otherLang) },
        data.words[otherLang].language),
      h("button.plain", { onclick: showHelp }, t("help"))));
  fill(byId("provenance"), h("p", null, data.provenance[state.lang].join(" ")));
  drawControls();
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
  const names = [...new Set(data.fields.map(([name]) => name))];
  const fields = h("select", {
    id: "field", "aria-label": t("choose_field"),
    onchange() {
      const counts = new Map();
      const name = fields.value ? names[fields.value] : null;
      for (const post of posts) {
        for (const n of post.fields) if (data.fields[n][0] === name) counts.set(n, (counts.get(n) ?? 0) + 1);
      }
      const { compare } = new Intl.Collator(state.lang, { numeric: true });
      const sorted = [...counts.keys()].sort((a, b) => compare(data.fields[a][1], data.fields[b][1]));
      fill(values, option("", t("choose_value")),
        sorted.map((n) => option(n, `${data.fields[n][1]} (${number(counts.get(n))})`)));
      values.hidden = name === null;
    },
  }, option("", t("choose_field")), names.map((name, i) => option(i, name)));
  return [fields, values];
}

function confidenceControl() {
  if (lines.every((line) => line.score === null && line.linkScore === null)) return null;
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
  fill(byId("chips"), [...state.fields].map(chip), isFiltered() && h("button.plain", {
    id: "clear",
    onclick() { clearFilters(); drawControls(); refresh(); byId("search").focus(); },
  }, t("clear_filters")));
}

function legend() {
  const arrow = (kind, score = null) => h("svg", { width: 30, height: 14, "aria-hidden": true },
    arrowShape("M30 7H9", 1, 7, `${kind}.${origin(score)}`));
  return h("ul.legend", null,
    ["claim", "premise"].map((role) => h("li", null, h(`span.line.${role}`, null, t(`role_${role}`)))),
    ["support", "attack"].map((kind) => h("li", null, arrow(kind), t(`link_${kind}`))),
    h("li", null, arrow("link", 0), t("guessed")),
    h("li", null, arrow("link"), t("given")));
}

function showHelp() {
  const keys = [["/", "search"], ["1 2", "views"], ["j k", "move"], ["Enter", "open"], ["f", "follow"],
    ["Esc", "leave"], ["?", "help"]];
  const anonymous = data.totals.anonymous_posts;
  fill(byId("help"),
    h("form", { method: "dialog" }, h("h2", null, t("help")), h("button.plain", null, t("close"))),
    legend(),
    ["help_roles", "help_guessed", "help_groups", "help_counts"].map((key) => h("p", null, t(key))),
    anonymous > 0 && h("p", null, t("anonymous_note", anonymous)),
    h("p", null, data.provenance[state.lang].join(" ")),
    h("h3", null, t("keys")),
    h("dl", null, keys.map(([names, key]) => [
      h("dt", null, names.split(" ").map((name) => h("kbd", null, name))),
      h("dd", null, t(`key_${key}`)),
    ])),
  ).showModal();
}
