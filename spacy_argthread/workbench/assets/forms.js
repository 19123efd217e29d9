// Forms in a dialog, and ways to choose files.

import { fill, h, showDialog } from "../../report/assets/dom.js";
import { t } from "../../report/assets/words.js";
import { clearStatus, sayProblem } from "./status.js";

/** The dialog closes only when `submit` has succeeded. Otherwise it shows why not. */
export function formDialog({ title, content, verb = t("save"), isDangerous = false, submit }) {
  const opener = document.activeElement.id;
  const problemText = h("p.problem", { role: "alert" });
  const button = h(`button.main.${isDangerous ? "danger" : ""}`, { type: "submit" }, verb);
  async function onsubmit(event) {
    event.preventDefault();
    button.disabled = true;
    try {
      await submit(new FormData(event.target));
      dialog.close();
    } catch (problem) {
      if (problem.code === "changed_elsewhere" || !dialog.open) {
        dialog.close();
        sayProblem(problem);
        return;
      }
      clearStatus();
      fill(problemText, problem.message);
      button.disabled = false;
      button.focus();
    }
  }
  const dialog = showDialog(
    title,
    h(
      "form.stack",
      { onsubmit },
      content,
      problemText,
      h("div.row.buttons", h("button", { onclick: () => dialog.close() }, t("cancel")), button),
    ),
  );
  // The page behind it may have been drawn again since.
  dialog.addEventListener("close", () => {
    if (document.activeElement !== document.body) return;
    (document.getElementById(opener) ?? document.getElementById("main")).focus({
      preventScroll: true,
    });
  });
  return dialog;
}

export const option = (attributes, ...label) => h("label.option", h("input", attributes), label);

/** A button that opens the system's file chooser. `use` is given [File, name] pairs. */
export function fileButton(id, label, use, { look = "", ...attributes } = {}) {
  function onchange() {
    const files = [...input.files].map((file) => [file, file.webkitRelativePath || file.name]);
    input.value = "";
    if (files.length) use(files);
  }
  const input = h("input", {
    id: `${id}-input`,
    type: "file",
    hidden: true,
    onchange,
    ...attributes,
  });
  return [h(`button.${look}`, { id, onclick: () => input.click() }, label), input];
}

/** Takes files and folders, dropped or chosen. */
export function dropZone(heading, about, use) {
  function ondrop(event) {
    event.preventDefault();
    zone.classList.remove("over");
    const files = [...event.dataTransfer.items]
      .filter(({ kind }) => kind === "file")
      .map((item) => {
        const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
        return entry?.isDirectory ? filesIn(entry) : [[file, file.name]];
      });
    if (files.length) Promise.all(files).then((found) => use(found.flat()), sayProblem);
  }
  const zone = h(
    "div.drop",
    {
      ondrop,
      ondragover: () => zone.classList.add("over"),
      ondragleave: () => zone.classList.remove("over"),
    },
    h("h2", heading),
    h("p.note", about),
    h(
      "div.row",
      fileButton("choose-files", t("choose_files"), use, { look: "main", multiple: true }),
      fileButton("choose-folder", t("choose_folder"), use, { webkitdirectory: true }),
    ),
  );
  return zone;
}

async function filesIn(entry) {
  if (entry.isFile)
    return [[await new Promise((...settle) => entry.file(...settle)), entry.fullPath]];
  const reader = entry.createReader();
  const next = () => new Promise((...settle) => reader.readEntries(...settle));
  const files = [];
  for (let entries = await next(); entries.length; entries = await next()) {
    files.push(...(await Promise.all(entries.map(filesIn))).flat());
  }
  return files;
}

// A file that misses the zone would otherwise replace the page.
for (const name of ["dragover", "drop"]) {
  window.addEventListener(
    name,
    (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
  );
}
