// The fields with which a person gives one comment its side and its themes.

import { h } from "../../report/assets/dom.js";
import { SIDES, report } from "../../report/assets/model.js";
import { commentName, swatch } from "../../report/assets/parts.js";
import { t } from "../../report/assets/words.js";
import { formDialog, option } from "./forms.js";
import { save } from "./session.js";

const THEME_KEYS = "abcdefghijklmnopqrstuvwxyz";
const { compare } = new Intl.Collator("en", { numeric: true });

const asksSide = (post) => report.findings.proposal?.source === "model" && post.isJudged;

/** A box with a key that `pressKey` answers to. */
const keyed = (key, attributes, ...label) =>
  option(
    { ...attributes, "aria-keyshortcuts": key },
    h("span", label),
    key && h("kbd", { "aria-hidden": true }, key.toUpperCase()),
  );

export function commentText(post) {
  return [
    post.question.text && h("p.note", { dir: "auto" }, post.question.text),
    post.parent?.text &&
      h("p.note.parent", { dir: "auto" }, `${t("in_reply_to")} ${post.parent.text}`),
    h("p.text.said", { id: "said", dir: "auto" }, post.text),
  ];
}

export function codingFields(post) {
  const side = (value, n) =>
    keyed(
      String(n + 1),
      { type: "radio", name: "verdict", value, checked: (post.verdict ?? "neither") === value },
      swatch(value),
      t(`verdict_${value}`),
    );
  // In the order of their ids, so that a theme keeps its key when the counts change
  const themes = post.question.themes.toSorted((a, b) => compare(a.id, b.id));
  const theme = (own, n) =>
    keyed(
      THEME_KEYS[n],
      { type: "checkbox", name: "theme", value: own.id, checked: post.themes.includes(own) },
      h("bdi", own.name),
    );
  return h(
    "div.stack",
    { onchange: keepConsistent },
    asksSide(post) &&
      h(
        "fieldset",
        h("legend", { dir: "auto" }, t("side_on", { proposal: report.findings.proposal.text })),
        h("div.boxes.three", SIDES.map(side)),
      ),
    h(
      "fieldset",
      h("legend", t("themes")),
      h(
        "div.boxes",
        themes.map(theme),
        keyed(
          "0",
          { type: "checkbox", name: "set_aside", checked: post.isSetAside },
          h("em", t("not_an_answer")),
        ),
      ),
    ),
  );
}

/** What is no answer has neither a theme nor a side. */
function keepConsistent({ target, currentTarget: fields }) {
  const setAside = fields.querySelector("[name=set_aside]");
  if (!target.checked) return;
  if (target !== setAside) {
    setAside.checked &&= target.value === "neither" && target.name === "verdict";
    return;
  }
  for (const input of fields.querySelectorAll("[name=theme], [name=verdict]")) {
    input.checked = input.name === "verdict" && input.value === "neither";
  }
}

export function pressKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const inputs = [...event.currentTarget.querySelectorAll("[aria-keyshortcuts]")];
  const input = inputs.find(
    (own) => own.getAttribute("aria-keyshortcuts") === event.key.toLowerCase(),
  );
  if (!input) return;
  event.preventDefault();
  input.focus();
  input.click();
}

/** Stores all that the person saw, changed or not. The main theme stays first. */
export function saveCoding(post, form) {
  const ticked = form.getAll("theme");
  const kept = post.themes.map(({ id }) => id).filter((id) => ticked.includes(id));
  return save("check", {
    numbers: [post.number],
    themes: [...new Set([...kept, ...ticked])],
    verdict: form.get("verdict"),
    set_aside: form.has("set_aside"),
  });
}

export function correctButton(post) {
  function onclick() {
    formDialog({
      title: commentName(post.number),
      content: [commentText(post), codingFields(post)],
      submit: (form) => saveCoding(post, form),
    }).addEventListener("keydown", pressKey);
  }
  const label = `${t("correct")}: ${commentName(post.number)}`;
  return h(
    "button.quiet",
    { id: `correct-${post.number}`, "aria-label": label, onclick },
    t("correct"),
  );
}
