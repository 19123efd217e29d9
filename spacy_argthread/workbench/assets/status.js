// What the page tells the user of their last action. Screen readers read it out.

import { byId, fill, h } from "../../report/assets/dom.js";
import { t } from "../../report/assets/words.js";

const SHOWN_MS = 8000;

let timer;

export function clearStatus() {
  clearTimeout(timer);
  fill(byId("status"));
}

function show(look, content) {
  clearTimeout(timer);
  fill(
    byId("status"),
    h(
      `div.toast.${look}`,
      { role: look === "problem" ? "alert" : null },
      h("p", content),
      h("button.close", { "aria-label": t("close"), onclick: clearStatus }, "×"),
    ),
  );
}

export const sayWorking = (text) => show("working", text);

/** It stays until it is closed, or until something else is done. */
export const sayProblem = (problem) => show("problem", problem.message);

export function say(...content) {
  show("done", content);
  timer = setTimeout(
    () => byId("status").matches(":hover, :focus-within") || clearStatus(),
    SHOWN_MS,
  );
}

/** Says `text` while `work` runs, and then only what went wrong. */
export async function working(text, work) {
  sayWorking(text);
  try {
    await work();
    clearStatus();
  } catch (problem) {
    sayProblem(problem);
  }
}
