// The controls that make corrections: for a sentence, a comment and a theme's name.

const MAX_OPTION = 140;

/** `options` pairs a value with its text. */
function choice(id, label, options, chosen, choose) {
  return h("select", { id, "aria-label": label, onchange: (event) => choose(options[event.target.selectedIndex][0]) },
    options.map(([value, text]) => h("option", { selected: value === chosen ? "" : null }, text)));
}

/** Makes a correction, and draws all that follows from it without moving the reader. */
function applyEdit(edit) {
  const focused = document.activeElement.id;
  edit();
  isUnsaved = true;
  redrawInPlace();
  byId(focused)?.focus({ preventScroll: true });
}

function correctionToggle() {
  return !data.embedded && h("button.plain", {
    id: "correct", "aria-pressed": state.isCorrecting,
    onclick(event) {
      state.isCorrecting = !state.isCorrecting;
      event.target.setAttribute("aria-pressed", state.isCorrecting);
      redrawInPlace();
    },
  }, t("correct"));
}

function drawCorrectionBar() {
  const n = countCorrections();
  byId("corrections").hidden = !state.isCorrecting && !isUnsaved;
  fill(byId("corrections"),
    h("p", null, t(n > 0 && !isUnsaved ? "saved_hint" : "correct_hint")),
    draws.length > 0 && h("button.action", { id: "check", onclick: () => openCheck(countChecked()) }, t("check_sample")),
    h("span", { id: "n-corrections", role: "status" }, t("n_corrections", n), isUnsaved && ` · ${t("unsaved")}`),
    h("button.action.main", { id: "save", onclick: saveCorrections }, t("save_corrections")));
}

const undoButton = (id, undo) => h("button.plain", { id, onclick: () => applyEdit(undo) }, t("undo"));

function roleEditor(line) {
  const roles = ["claim", "premise", "none"].map((role) => [role, t(`role_${role}`)]);
  return h("p.editor", null,
    choice("edit-role", t("role"), roles, line.role, (role) => applyEdit(() => correctLine(line, { role }))),
    line.wanted !== line.opened && undoButton("undo-line", () => correctLine(line, null)));
}

function linkEditor(line) {
  const targets = possibleTargets(line);
  const link = (target, label) => applyEdit(() => correctLine(line, target ? { target, label } : NO_LINK));
  function named(target) {
    const text = [...textOf(target)];
    const author = target.post === line.post ? "" : `${target.post.author ?? `#${target.post.id}`}: `;
    return [target, author + text.slice(0, MAX_OPTION).join("") + (text.length > MAX_OPTION ? "…" : "")];
  }
  const sides = LINK_KINDS.map((kind) => [kind === "link" ? null : kind, t(`link_${kind}`)]);
  const firstSide = line.role === "premise" ? "support" : null;
  return targets.length > 0 && h("p.editor", null,
    choice("edit-target", t("outgoing"), [[undefined, t("no_link")], ...targets.map(named)], line.target,
      (target) => link(target, line.target ? line.label : firstSide)),
    line.target && choice("edit-side", t("side"), sides, line.label, (label) => link(line.target, label)));
}

function nameEditor(theme) {
  const others = new Set((theme.parent?.subthemes ?? themes).filter((other) => other !== theme).map(({ name }) => searchForm(name)));
  const input = h("input", {
    id: "edit-name", type: "text", dir: "auto", value: theme.name,
    oninput: () => input.setCustomValidity(others.has(searchForm(typed())) ? t("name_taken") : ""),
    onchange() { if (input.reportValidity()) applyEdit(() => renameTheme(theme, typed())); },
  });
  const typed = () => input.value.trim().replace(/\s+/g, " ");
  return h("p.editor", null, h("label", { for: "edit-name" }, t("theme_name")), input,
    isRenamed(theme) && undoButton("undo-name", () => renameTheme(theme, "")));
}

/** The whole comment, with its verdict and its themes. The first theme is the main one. */
function commentEditor(post) {
  const correct = (change) => applyEdit(() => correctPost(post, change));
  const side = (verdict) => h("button", {
    id: `${verdict}-${post.n}`, "aria-pressed": post.verdict?.side === verdict, onclick: () => correct({ verdict }),
  }, sideHeading(verdict));
  function themeChoice(own, place) {
    const free = themes.filter((theme) => theme === own || !post.themes.includes(theme));
    const options = [[undefined, t(own ? "remove_theme" : "add_theme")], ...free.map((theme) => [theme, theme.name])];
    return choice(`theme-${post.n}-${place}`, t("theme"), options, own,
      (theme) => correct({ themes: post.themes.toSpliced(place, 1, theme).filter(Boolean) }));
  }
  return h("section.comment", null,
    h("p.byline", null, authorOf(post), threads.length > 1 && h("bdi.where", null, post.thread.title),
      post.edit && undoButton(`undo-${post.n}`, () => correctPost(post, null))),
    h("div.text", { dir: "auto" }, post.text),
    data.proposal !== null && h("div.editor", null, h("div.layouts", { role: "group", "aria-label": t("side") }, VERDICTS.map(side))),
    themes.length > 0 && h("p.editor", null, [...post.themes, undefined].map(themeChoice)));
}

function commentButton(post) {
  const isComment = !post.skipped && post.lines.some(isOwn);
  function open() {
    openEditor(t("correct"), () => commentEditor(post));
    byId("editor").addEventListener("close", () => (
      byId(state.view).querySelector(`[data-correct="${post.n}"]`)?.focus({ preventScroll: true })), { once: true });
  }
  return state.isCorrecting && isComment && (themes.length > 0 || data.proposal !== null)
    && h("button.tag.correct", { "data-correct": post.n, onclick: open }, t("correct"));
}

/** `draw` gives the dialog's content, again after each correction. */
function openEditor(title, draw) {
  state.editor = { title, draw };
  drawEditor();
  if (!byId("editor").open) byId("editor").showModal();
}

function drawEditor() {
  const top = byId("editor").scrollTop;
  fill(byId("editor"),
    h("form", { method: "dialog" }, h("h2", null, state.editor.title), h("button.plain", { id: "close-editor" }, t("close"))),
    data.proposal !== null && h("p.about", null, `${t("proposal")}: `, h("q", { dir: "auto" }, data.proposal)),
    state.editor.draw()).scrollTop = top;
}
