// @ts-check
// The toolbar of an InputControl: a text box or the drawing pad's buttons, and a button for each example.
import { element, KEY_PAUSE } from "./dom.js";
import { EMPTY_STROKES, isPadFull, removeLastStroke } from "./pad.js";

/**
 * Return the toolbar's element and a function that updates it.
 * @param {InputControl} control
 * @param {import("./scene.js").Scene} scene
 */
export function mountEntry(control, scene) {
  const { name, label, examples, longest: maxLength } = control;
  const isText = Boolean(label);
  const getValue = () => String(scene.values?.[name]);

  /** @type {(text: string, getNewValue: () => string) => HTMLElement} */
  function createButton(text, getNewValue) {
    const button = element("button", "tool", text);
    button.onclick = () => {
      scene.move(name, getNewValue());
      scene.release();
    };
    return button;
  }

  const textBox = Object.assign(document.createElement("textarea"), {
    maxLength,
    readOnly: scene.prepared,
    spellcheck: false,
  });
  const getTypedValue = () => textBox.value || " "; // an empty URL parameter would mean the default
  textBox.oninput = () => {
    scene.hold();
    scene.move(name, getTypedValue());
    scene.release(KEY_PAUSE);
  };
  textBox.onkeydown = (event) => {
    event.stopPropagation(); // Streamlit has single-letter shortcuts
    if (event.key === "Enter") event.preventDefault();
  };

  const node = element("div", "entry");
  if (isText) node.append(element("label", "", label, textBox));
  else if (!scene.prepared) {
    const clearButton = createButton("Clear", () => EMPTY_STROKES);
    const undoButton = createButton("Undo", () => removeLastStroke(getValue()));
    node.append(element("span", "tools", clearButton, undoButton));
  }
  const exampleButtons = examples.map(([value, text]) => createButton(text, () => value));
  const limitOutput = element("output");
  node.append(element("span", "tools", "Examples:\u00a0", ...exampleButtons), limitOutput);

  function getLimitMessage() {
    if (isText) return getValue().length >= maxLength ? `That is the limit of ${maxLength} characters.` : "";
    return isPadFull(getValue(), maxLength) ? "The pad is full. Clear it to go on." : "";
  }
  function refresh() {
    if (isText && getTypedValue() !== getValue()) textBox.value = getValue();
    for (const [index, [value]] of examples.entries()) exampleButtons[index].ariaPressed = String(value === getValue());
    const message = getLimitMessage();
    if (limitOutput.textContent !== message) limitOutput.textContent = message;
  }
  return { node, refresh };
}
