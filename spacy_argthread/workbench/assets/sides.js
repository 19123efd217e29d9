// The choice of where people's sides come from: a box that they ticked, a proposal, or nowhere.

import { choice, field, h } from "../../report/assets/dom.js";
import { SIDES } from "../../report/assets/model.js";
import { redraw } from "../../report/assets/router.js";
import { number, t } from "../../report/assets/words.js";
import { option } from "./forms.js";

const closedColumns = (draft) =>
  draft.found.columns
    .filter(({ kind }) => kind === "side" || kind === "category")
    .toSorted((a, b) => (b.kind === "side") - (a.kind === "side"));

const sideColumn = (draft) => closedColumns(draft).find(({ label }) => label === draft.side);
const sideOf = (draft, [value, , placed]) => draft.sideValues.get(value) ?? placed;

export function sideChoice(draft) {
  const modes = [closedColumns(draft).length > 0 && "column", "proposal", "none"].filter(Boolean);
  if (!modes.includes(draft.mode)) draft.mode = "proposal";
  function mode(name) {
    function onchange() {
      draft.mode = name;
      redraw();
    }
    return [
      option(
        { id: `mode-${name}`, type: "radio", name: "mode", checked: draft.mode === name, onchange },
        t(`mode_${name}`),
      ),
      draft.mode === name &&
        name !== "none" &&
        h("div.stack.nested", name === "column" && columnChoice(draft), proposalField(draft)),
    ];
  }
  return h("fieldset", h("legend", t("sides")), modes.map(mode));
}

function proposalField(draft) {
  const isNeeded = draft.mode === "proposal";
  return [
    field(
      t(isNeeded ? "proposal" : "proposal_optional"),
      h(
        "textarea",
        {
          id: "proposal",
          rows: 2,
          maxlength: 2000,
          required: isNeeded,
          dir: "auto",
          "aria-describedby": "proposal-about",
          oninput: (event) => (draft.proposal = event.target.value),
        },
        draft.proposal,
      ),
    ),
    h("p.note", { id: "proposal-about" }, t("proposal_about")),
  ];
}

/** A required list with this first cannot be sent until something else is chosen. */
function unchosen(select) {
  select.options[0].value = "";
  return select;
}

function columnChoice(draft) {
  const column = sideColumn(draft);
  const labels = [
    [null, t("choose_column")],
    ...closedColumns(draft).map(({ label }) => [label, label]),
  ];
  const sides = [[null, t("choose")], ...SIDES.map((side) => [side, t(`verdict_${side}`)])];
  function choose(label) {
    Object.assign(draft, { side: label, sideValues: new Map() });
    redraw();
  }
  const row = ([value, n, placed], place) =>
    h(
      "label.mapping",
      h("span", h("bdi", value), " ", h("small", `(${number(n)})`)),
      unchosen(
        choice(
          { id: `side-value-${place}`, required: true },
          sides,
          sideOf(draft, [value, n, placed]),
          (side) => draft.sideValues.set(value, side),
        ),
      ),
    );
  return [
    field(
      t("column"),
      unchosen(choice({ id: "side-column", required: true }, labels, column?.label, choose)),
    ),
    column?.sides.map(row),
  ];
}

/** The draft's part of the settings. Only the values that need the user's word are sent. */
export function sideSettings(draft) {
  const column = draft.mode === "column" && sideColumn(draft);
  const mapped = (column ? column.sides : []).filter((entry) => sideOf(draft, entry) !== entry[2]);
  return {
    side: column ? column.label : null,
    side_values: Object.fromEntries(mapped.map((entry) => [entry[0], sideOf(draft, entry)])),
    proposal: (draft.mode !== "none" && draft.proposal.trim()) || null,
  };
}
