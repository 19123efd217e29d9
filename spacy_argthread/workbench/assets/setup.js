// Before the analysis: how the columns were read, and what to find out.

import { byId, field, fill, h } from "../../report/assets/dom.js";
import { go, href, redraw } from "../../report/assets/router.js";
import { t } from "../../report/assets/words.js";
import { ask } from "./api.js";
import { columnTable } from "./columns.js";
import { exportList } from "./files.js";
import { fileButton, option } from "./forms.js";
import { change, projectPath, session } from "./session.js";
import { sideChoice, sideSettings } from "./sides.js";
import { working } from "./status.js";

// What the user has chosen so far. `found` is the server's reading of the file.
let draft = {};

export function drawSetup() {
  const { project } = session;
  if (draft.project !== project) startDraft(project);
  const { found } = draft;
  if (!found) {
    fill(byId("main"), h("p.page.note", t("reading")));
    return;
  }
  const hasColumns = found.columns.length > 0;
  const hasLaterExports = project.uploads.filter(({ role }) => role === "export").length > 1;
  fill(
    byId("main"),
    h(
      "form.page.setup",
      { onsubmit },
      h(
        "header",
        h("h1", t("setup")),
        h("p.lead", t(hasColumns ? "setup_about" : "setup_about_plain")),
      ),
      project.problem &&
        h("p.warning", { role: "alert" }, `${t("analysis_failed")} ${project.problem}`),
      found.problems.map((problem) => h("p.warning", problem)),
      h(
        "div.split",
        h(
          "div.stack",
          h(
            "section.card",
            h("h2", t(hasColumns ? "columns" : "what_was_read")),
            hasColumns ? columnTable(found.columns, setKind) : h("p", found.summary),
          ),
          hasLaterExports && exportList(),
        ),
        h(
          "div.card.stack",
          titleField(),
          questionChoice(),
          sideChoice(draft),
          themeChoice(),
          privacyChoice(),
        ),
      ),
      h(
        "div.action-bar",
        h(
          "p",
          { id: "n-comments", role: "status" },
          found.comments
            ? !hasLaterExports && t("n_comments_found", found.comments)
            : t("no_question"),
        ),
        project.state === "ready" && h("a", { href: href({ view: "files" }) }, t("cancel")),
        h(
          "button.main",
          { id: "analyse", type: "submit", disabled: !found.comments },
          t("analyse"),
        ),
      ),
    ),
  );
}

function startDraft(project) {
  const {
    title,
    side,
    side_values: values,
    proposal,
    n_themes: nThemes,
    pseudonymize,
  } = project.settings;
  const codebook = project.uploads.find(({ role }) => role === "codebook")?.name;
  draft = { project, title, side, nThemes, pseudonymize, codebook, proposal: proposal ?? "" };
  draft.sideValues = new Map(Object.entries(values));
  inspect(null);
}

function inspect(kinds) {
  const own = draft;
  const request = ask("POST", projectPath("/columns"), { json: kinds });
  own.request = request;
  return working(t("reading"), async () => {
    try {
      const found = await request;
      if (own.request !== request) return;
      if (!own.found) chooseMode(own, found);
      own.found = found;
    } finally {
      if (own.request === request) own.kinds = null;
      if (own === draft && !own.kinds) redraw();
    }
  });
}

function chooseMode(own, found) {
  const isNew = !own.project.was_started;
  if (isNew) own.side ??= found.side;
  const hasTicks = found.columns.some(({ kind }) => kind === "side");
  if (own.side || (isNew && hasTicks)) own.mode = "column";
  else own.mode = own.proposal || isNew ? "proposal" : "none";
}

function setKind({ name }, kind) {
  draft.kinds ??= new Map(draft.found.columns.map((column) => [column.name, column.kind]));
  draft.kinds.set(name, kind);
  inspect(Object.fromEntries(draft.kinds));
}

const titleField = () =>
  field(
    t("title"),
    h("input", {
      id: "title",
      value: draft.title,
      required: true,
      maxlength: 300,
      dir: "auto",
      oninput: (event) => (draft.title = event.target.value),
    }),
  );

function questionChoice() {
  const { columns } = draft.found;
  const questions = columns.filter(({ kind, found }) => kind === "text" || found === "text");
  const box = (column) =>
    option(
      {
        id: `question-${columns.indexOf(column)}`,
        type: "checkbox",
        checked: column.kind === "text",
        onchange: (event) => setKind(column, event.target.checked ? "text" : "ignore"),
      },
      h("bdi", column.label),
    );
  return questions.length > 0 && h("fieldset", h("legend", t("questions")), questions.map(box));
}

function themeChoice() {
  function useCodebook(files) {
    Object.assign(draft, { files, codebook: files[0]?.[1] });
    redraw();
  }
  const count = h("input", {
    id: "n-themes",
    type: "number",
    min: 2,
    max: 100,
    value: draft.nThemes,
    placeholder: t("automatic"),
    oninput: (event) => (draft.nThemes = event.target.valueAsNumber || null),
  });
  return h(
    "fieldset.stack",
    h("legend", t("themes")),
    h("p.note", t("codebook_about")),
    draft.codebook
      ? h(
          "p.row",
          h("bdi", draft.codebook),
          h("button.quiet", { id: "codebook", onclick: () => useCodebook([]) }, t("remove")),
        )
      : [
          h("label.mapping", t("n_themes"), count),
          h("p", fileButton("codebook", t("use_codebook"), useCodebook)),
        ],
  );
}

const privacyChoice = () =>
  h(
    "fieldset",
    h("legend", t("privacy")),
    h("p.note", t("privacy_about")),
    option(
      {
        id: "pseudonymize",
        type: "checkbox",
        checked: draft.pseudonymize,
        onchange: (event) => (draft.pseudonymize = event.target.checked),
      },
      t("pseudonymize"),
    ),
  );

async function onsubmit(event) {
  event.preventDefault();
  if (draft.isSent) return;
  const own = Object.assign(draft, { isSent: true });
  await own.request.catch(() => {});
  const { title, found, codebook, nThemes, pseudonymize, files } = own;
  const json = {
    title,
    columns: found.overrides,
    n_themes: codebook ? null : nThemes,
    pseudonymize,
    ...sideSettings(own),
  };
  await working(t("saving"), async () => {
    await change("POST", "/analysis", {
      json,
      files,
      query: codebook ? [] : [["no_codebook", ""]],
    });
    go(href(), { replace: true });
    window.scrollTo(0, 0);
  });
  own.isSent = false;
}
