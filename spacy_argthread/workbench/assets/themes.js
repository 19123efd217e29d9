// The controls that change themes, and choose their quotes.

import { field, h } from "../../report/assets/dom.js";
import { report } from "../../report/assets/model.js";
import { go, href, route } from "../../report/assets/router.js";
import { t } from "../../report/assets/words.js";
import { formDialog, option } from "./forms.js";
import { save, saveOrSay } from "./session.js";

const nameField = (value) =>
  field(
    t("theme_name"),
    h("input", {
      name: "name",
      value,
      required: true,
      maxlength: 300,
      dir: "auto",
      autocomplete: "off",
    }),
  );

const wording = (theme) => [
  nameField(theme?.name),
  field(
    t("description"),
    h(
      "textarea",
      { name: "description", rows: 3, maxlength: 2000, dir: "auto" },
      theme?.description,
    ),
  ),
  h("p.note", t("description_about")),
];

const sectionOf = (question) =>
  `question-${report.findings.questions.findIndex(({ text }) => text === question.text) + 1}`;

/** A theme's own page cannot stay open once the theme is gone. */
function leaveIfGone({ question }) {
  const id = route.params.get("theme");
  if (id && !report.themes.has(id)) go(href({ section: sectionOf(question) }));
}

const ACTIONS = {
  rename: (theme) =>
    formDialog({
      title: t("rename_theme"),
      content: wording(theme),
      submit: (form) => save("rename_theme", { id: theme.id, ...Object.fromEntries(form) }),
    }),
  merge: (theme) =>
    formDialog({
      title: t("merge_named", { name: theme.name }),
      verb: t("merge"),
      content: [
        h(
          "fieldset",
          h("legend", t("merge_with")),
          theme.question.themes
            .filter((other) => other !== theme)
            .map((other) =>
              option({ type: "checkbox", name: "id", value: other.id }, h("bdi", other.name)),
            ),
        ),
        nameField(theme.name),
      ],
      async submit(form) {
        if (!form.has("id")) throw new Error(t("merge_needs_another"));
        await save("merge_themes", {
          ids: [theme.id, ...form.getAll("id")],
          name: form.get("name"),
        });
        leaveIfGone(theme);
      },
    }),
  split: (theme) =>
    formDialog({
      title: t("split_named", { name: theme.name }),
      verb: t("split"),
      content: h("p", t("split_about")),
      async submit() {
        await save("split_theme", { id: theme.id });
        leaveIfGone(theme);
      },
    }),
  delete: (theme) =>
    formDialog({
      title: t("delete_named", { name: theme.name }),
      verb: t("delete"),
      isDangerous: true,
      content: h("p", t("delete_theme_about")),
      async submit() {
        await save("delete_theme", { id: theme.id });
        leaveIfGone(theme);
      },
    }),
};

export function themeTools(theme) {
  const names = theme.parent ? ["rename"] : Object.keys(ACTIONS);
  const button = (name) =>
    h(
      "button.quiet",
      {
        id: `${name}-${theme.id}`,
        "aria-label": `${t(name)}: ${theme.name}`,
        onclick: () => ACTIONS[name](theme),
      },
      t(name),
    );
  return h("div.tools", names.map(button));
}

export function addThemeButton(question) {
  const onclick = () =>
    formDialog({
      title: t("add_theme"),
      content: wording(),
      submit: (form) => save("add_theme", { question: question.text, ...Object.fromEntries(form) }),
    });
  return h(
    "span.tools",
    h("button", { id: `add-${sectionOf(question)}`, onclick }, `+ ${t("add_theme")}`),
  );
}

/** The typical quotes stand in the report until a person adds one or takes one out. */
export function quoteButton(post, theme) {
  const quoted = () => report.themes.get(theme.id).typical.map(({ number }) => number);
  const isQuoted = quoted().includes(post.number);
  const numbers = () => [
    ...quoted().filter((n) => n !== post.number),
    ...(isQuoted ? [] : [post.number]),
  ];
  const onclick = () => saveOrSay("choose_quotes", () => ({ id: theme.id, numbers: numbers() }));
  return h(
    "button.quiet",
    { id: `quote-${post.number}`, "aria-pressed": isQuoted, onclick },
    isQuoted ? `✓ ${t("quoted")}` : t("quote"),
  );
}
