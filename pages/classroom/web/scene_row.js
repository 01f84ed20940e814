// @ts-check
// One scene's row in the deck editor.
import { MAX_LENGTHS } from "./deck.js";
import { createTextField } from "./form_controls.js";
import { createButton, element } from "./helpers.js";
import { buildHref } from "./routes.js";

const MAX_NOTE_ROWS = 10;
const WRAPPED_LINE_PATTERN = /.{1,90}|^$/gm; // an estimate of the lines that a textarea displays

/**
 * @typedef {object} RowHandlers
 * @property {(field: "title" | "note", text: string) => void} onInput
 * @property {() => void} onPresent
 * @property {(direction: "up" | "down") => void} onMove
 * @property {() => void} onRemove
 */

/** @type {(icon: string, label: string, onClick: () => void, disabled?: boolean) => HTMLElement} */
const createIconButton = (icon, label, onClick, disabled = false) =>
  Object.assign(createButton(icon, onClick), { ariaLabel: label, title: label, disabled });

/** @type {(label: string, text: string, onInput: (text: string) => void) => HTMLElement} */
function createNoteField(label, text, onInput) {
  const field = createTextField("textarea", label, text, MAX_LENGTHS.note, onInput);
  function fitHeight() {
    const lineCount = field.value.match(WRAPPED_LINE_PATTERN)?.length ?? 1;
    field.setAttribute("rows", String(Math.min(MAX_NOTE_ROWS, lineCount)));
  }
  field.addEventListener("input", fitHeight);
  fitHeight();
  return field;
}

/** @type {(deck: Deck, index: number, isNoteHidden: boolean, handlers: RowHandlers) => HTMLElement} */
export function createSceneRow(deck, index, isNoteHidden, { onInput, onPresent, onMove, onRemove }) {
  const { scene: route, title, note } = deck.items[index];
  const name = `scene ${index + 1}`;
  const link = element("a", "", route);
  Object.assign(link, { href: buildHref(route), target: "_blank", title: "Open this scene" });
  const controls = element(
    "div",
    "actions",
    createTextField("input", `Title of ${name}`, title, MAX_LENGTHS.title, (text) => onInput("title", text)),
    link,
    createIconButton("▶", `Present from ${name}`, onPresent),
    createIconButton("↑", `Move ${name} up`, () => onMove("up"), index === 0),
    createIconButton("↓", `Move ${name} down`, () => onMove("down"), index === deck.items.length - 1),
    createIconButton("✕", `Remove ${name}`, onRemove),
  );
  const noteField = !isNoteHidden && createNoteField(`Note on ${name}`, note, (text) => onInput("note", text));
  return element("li", "", controls, noteField);
}
