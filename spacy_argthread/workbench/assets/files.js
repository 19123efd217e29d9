// What a project was made from: its exports and settings, and corrections from elsewhere.

import { byId, fill, h } from "../../report/assets/dom.js";
import { href } from "../../report/assets/router.js";
import { t } from "../../report/assets/words.js";
import { dropZone, fileButton, formDialog } from "./forms.js";
import { change, session } from "./session.js";
import { say, sayProblem, sayWorking, working } from "./status.js";

export function drawFiles() {
  const add = (files) => working(t("reading"), () => change("POST", "/exports", { files }));
  function load(files) {
    sayWorking(t("reading"));
    change("POST", "/corrections", { files }).then(() => say(`✓ ${t("saved")}`), sayProblem);
  }
  fill(
    byId("main"),
    h(
      "div.page",
      h("h1", t("tab_files")),
      exportList(
        h("p.note", { id: "receipt" }, session.receipt),
        session.notes.map((note) => !session.unapplied.includes(note) && h("p.note", note)),
        session.unapplied.map((problem) => h("p.warning", problem)),
      ),
      dropZone(t("add_export"), t("add_export_about"), add),
      offer(
        "settings",
        h("a.button", { id: "settings", href: href({ view: "settings" }) }, t("change_settings")),
      ),
      offer("load_corrections", fileButton("load-corrections", t("choose_files"), load)),
    ),
  );
}

/** A card with the phrase `key` as its heading, and one thing to do. */
export const offer = (key, control, ...rest) =>
  h(
    "section.card",
    h("div.offer", h("div", h("h2", t(key)), h("p.note", t(`${key}_about`))), control),
    rest,
  );

export function exportList(...rest) {
  const exports = session.project.uploads.filter(({ role }) => role === "export");
  const remove = ({ name, number }) =>
    formDialog({
      title: t("remove_named", { name }),
      content: h("p", t("remove_export_about")),
      verb: t("remove"),
      isDangerous: true,
      submit: () => change("DELETE", `/exports/${number}`),
    });
  const item = (upload, place) =>
    h(
      "li",
      h(
        "div",
        h("bdi", upload.name),
        " ",
        upload.n_files > 1 && h("small", t("n_files", upload.n_files)),
      ),
      place > 0 &&
        h(
          "button.quiet",
          { "aria-label": t("remove_named", { name: upload.name }), onclick: () => remove(upload) },
          t("remove"),
        ),
    );
  return h(
    "section.card",
    h("h2", t("what_was_read")),
    h("ul.list", { id: "exports" }, exports.map(item)),
    rest,
  );
}
