// The open project as the server last described it, and the changes that are sent to it.

import { h } from "../../report/assets/dom.js";
import { loadCorpus, loadFindings } from "../../report/assets/model.js";
import { href, redraw, route } from "../../report/assets/router.js";
import { t } from "../../report/assets/words.js";
import { ask } from "./api.js";
import { say, sayProblem, sayWorking } from "./status.js";

const MAX_LINKED = 500;

/** `project` is null until it has been fetched, and `problem` says why it could not be. */
export const session = { id: null, project: null, problem: null, changes: null };

let lastChange = Promise.resolve();
let nUnanswered = 0;

export const projectPath = (rest = "") => `/projects/${encodeURIComponent(session.id)}${rest}`;

function take({ corpus, findings, ...rest }) {
  if (corpus) loadCorpus(corpus);
  if (findings) loadFindings(findings);
  Object.assign(session, rest);
}

/** Fetches the project in the address, unless it is the one that is open. */
export function followAddress() {
  const id = route.params.get("project");
  if (id === session.id) return;
  Object.assign(session, { id, project: null, problem: null, changes: null });
  if (id) reload();
}

export async function reload() {
  const { id } = session;
  const answer = await ask("GET", projectPath("/report")).catch((problem) => ({ problem }));
  if (id !== session.id) return;
  take({ problem: null, changes: null, ...answer });
  redraw();
}

/** Changes are sent one after another, each with the revision that the one before it left.
    `json` may be a function, for a change that depends on the ones before it. */
export function change(method, rest, { query = [], json, files } = {}) {
  const { id } = session;
  const path = projectPath(rest);
  const known = session.project;
  async function sendNow() {
    const { revision } = id === session.id && session.project ? session.project : known;
    const body = typeof json === "function" ? json() : json;
    const answer = await ask(method, path, {
      json: body,
      files,
      query: [...query, ["revision", revision]],
    });
    if (id !== session.id) return;
    if (!answer) return reload();
    take(answer);
    redraw();
  }
  nUnanswered += 1;
  const sent = lastChange.then(sendNow).finally(() => (nUnanswered -= 1));
  // What waits behind a refused change was meant for the same stale page, so it is refused too.
  lastChange = sent.catch((problem) => {
    if (problem.code === "changed_elsewhere") lastChange.then(reload);
  });
  return sent;
}

/** Says "saved" only once the server has stored the edit. Throws what went wrong. */
export async function save(action, values = {}) {
  sayWorking(t("saving"));
  const json = () => ({ action, ...(typeof values === "function" ? values() : values) });
  await change("POST", "/edits", { json });
  const step = session.project?.[{ undo: "redo", redo: "undo" }[action]];
  if (step) say(t(`did_${action}`, { action: t(`action_${step}`) }));
  else say(`✓ ${t("saved")} `, changesText());
}

export const saveOrSay = (...edit) => save(...edit).catch(sayProblem);

/** What the last edit did to the other comments, with links to them. */
export function changesText() {
  if (!session.changes) return [];
  const {
    themes,
    verdicts,
    lead: [before, after],
  } = session.changes;
  const moved = (key, numbers) =>
    numbers.length > 0 && [
      numbers.length > MAX_LINKED
        ? t(key, numbers.length)
        : h(
            "a",
            { href: href({ view: "comments", only: numbers.join(".") }) },
            t(key, numbers.length),
          ),
      " ",
    ];
  return [
    moved("themes_moved", themes),
    moved("sides_moved", verdicts),
    before !== after && h("b", t(after ? "lead_named" : "lead_lost")),
  ];
}

window.addEventListener("beforeunload", (event) => nUnanswered > 0 && event.preventDefault());
