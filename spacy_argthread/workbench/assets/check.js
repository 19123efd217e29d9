// Checking comments one at a time, beside what the checks have shown so far.

import { byId, disclosure, fill, h } from "../../report/assets/dom.js";
import { SIDES, prose, report } from "../../report/assets/model.js";
import { commentName, sidesFigure, swatch } from "../../report/assets/parts.js";
import { href, redraw, route } from "../../report/assets/router.js";
import { percent, t } from "../../report/assets/words.js";
import { codingFields, commentText, pressKey, saveCoding } from "./coding.js";
import { changesText, session } from "./session.js";
import { sayProblem } from "./status.js";

const QUEUES = ["sample", "teach"];
// Nobody reads a comment faster, and the second half of a double click comes sooner.
const UNSEEN_MS = 500;

let shown = null;

export function drawCheck() {
  const queue = route.params.get("queue") === "teach" ? "teach" : "sample";
  const skipped = (route.memory.skipped ??= new Set());
  const steps = session.queues[queue].map((step) => step.map((n) => report.posts[n - 1]));
  const isOpen = (post) => !post.isChecked && !skipped.has(post.number);
  const step = steps.find((posts) => posts.some(isOpen));
  const post = step?.find(isOpen);
  const link = (name) =>
    h(
      "a",
      { href: href({ view: "check", queue: name }), "aria-current": name === queue },
      t(`queue_${name}`),
    );
  const skip =
    queue === "teach" &&
    (() => {
      skipped.add(post.number);
      redraw();
    });
  const isAnother = shown !== post?.number || !byId("check-form");
  fill(
    byId("main"),
    h(
      "div.page.check",
      h("h1.unseen", t("tab_check")),
      h(
        "div.row",
        h("nav.switch", { "aria-label": t("tab_check") }, QUEUES.map(link)),
        h("p.note", t(`queue_${queue}_about`)),
      ),
      h(
        "div.split",
        post ? checkForm(post, step, skip) : h("p.card", { id: "check-done" }, t("queue_done")),
        h("aside.stack", standing(), sampleCard()),
      ),
    ),
  );
  shown = post?.number;
  if (post && isAnother) queueMicrotask(showComment);
}

/** After the router has put the reader back where they were, since this is another comment. */
function showComment() {
  byId("check-comment").focus({ preventScroll: true });
  window.scrollTo(0, 0);
}

function checkForm(post, step, skip) {
  const confirm = h(
    "button.main",
    { id: "confirm", type: "submit", disabled: true },
    t("confirm"),
    " ",
    h("kbd", { "aria-hidden": true }, "↵"),
  );
  setTimeout(() => (confirm.disabled = false), UNSEEN_MS);
  async function onsubmit(event) {
    event.preventDefault();
    if (confirm.disabled) return;
    confirm.disabled = true;
    await saveCoding(post, new FormData(form)).catch((problem) => {
      confirm.disabled = false;
      sayProblem(problem);
    });
  }
  function onkeydown(event) {
    if (event.key !== "Enter") return pressKey(event);
    if (event.repeat) return event.preventDefault();
    if (event.target.matches("button, summary")) return;
    event.preventDefault();
    form.requestSubmit();
  }
  const others = step.filter((other) => other !== post);
  const otherAnswer = (other) => [
    h("p.note", { dir: "auto" }, other.question.text),
    h("p.text", { dir: "auto" }, other.text),
  ];
  const form = h(
    "form.card.stack",
    { id: "check-form", tabindex: -1, "data-number": post.number, onsubmit, onkeydown },
    h(
      "h2",
      { id: "check-comment", tabindex: -1, "aria-describedby": "said" },
      commentName(post.number),
      " ",
      others.length > 0 &&
        h("small", t("answer_of", { n: step.indexOf(post) + 1, all: step.length })),
    ),
    commentText(post),
    others.length > 0 && disclosure(t("same_person"), () => others.map(otherAnswer)),
    codingFields(post),
    h(
      "div.action-bar",
      h("p.note", t("check_keys")),
      skip && h("button", { id: "skip", onclick: skip }, t("skip")),
      confirm,
    ),
  );
  return form;
}

function standing() {
  const { proposal } = report.findings;
  const [headline, ...rest] = prose().headline;
  const changes = changesText().filter(Boolean);
  return [
    proposal?.source === "model" &&
      h(
        `section.card.standing.${proposal.lead ? "settled" : ""}`,
        { id: "standing" },
        h("h2", headline),
        sidesFigure(proposal),
        h("p.note", proposal.lead ? t("enough_checks") : proposal.checks_needed && rest.at(-1)),
      ),
    session.changes &&
      h(
        "section.card",
        { id: "changes" },
        h("h2", t("what_changed")),
        h("p", changes.length ? changes : t("nothing_moved")),
      ),
  ];
}

function sampleCard() {
  const {
    sample,
    checking: { checked, of, needed, unit },
  } = report.findings;
  const estimates =
    sample &&
    [
      ...SIDES.map((side) => [t(`verdict_${side}`), sample.shares?.[side], side]),
      ...["verdict_accuracy", "theme_accuracy"].map((key) => [t(key), sample[key], "people"]),
    ].filter(([, estimate]) => estimate);
  return h(
    "section.card",
    { id: "sample-figures" },
    h("h2", t("queue_sample")),
    h("p", { id: "n-checked" }, t(`checked_${unit}`, { n: checked, all: of })),
    sample
      ? [estimates.map((each) => interval(...each)), h("p.note", t("intervals_about"))]
      : [
          h("progress", { value: checked, max: needed, "aria-labelledby": "n-checked" }),
          h("p.note", t("figures_after", needed)),
        ],
  );
}

/** Its ends are rounded outwards, as in the report. */
function interval(name, { share, low, high }, look) {
  const ends = {
    low: percent(Math.floor(100 * low + 1e-9) / 100),
    high: percent(Math.ceil(100 * high - 1e-9) / 100),
  };
  return h(
    "div.interval",
    h(
      "p",
      h("span", look !== "people" && swatch(look), name),
      " ",
      h("b", percent(share)),
      " ",
      h("small", t("from_to", ends)),
    ),
    h(
      "div.track",
      { "aria-hidden": true },
      h(`i.${look}`, { style: { left: `${100 * low}%`, width: `${100 * (high - low)}%` } }),
      h("i.tick", { style: { left: `${100 * share}%` } }),
    ),
  );
}
