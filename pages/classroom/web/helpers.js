// @ts-check
// Utilities for the deck and poll scripts. `element` turns strings into text nodes, never markup.
import { element } from "../../board/web/dom.js";

export { element };
export const LETTERS = "ABCDEFGH";

/** @type {(label: string, onClick: () => unknown, className?: string) => HTMLButtonElement} */
export const createButton = (label, onClick, className = "") =>
  Object.assign(element("button", className, label), { type: "button", onclick: onClick });

/** @type {(selector: string) => HTMLElement} For an element that the page's template always has. */
export const getElement = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {(count: number, noun: string) => string} */
export const formatCount = (count, noun) => `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(length: number, alphabet?: string) => string} */
export const generateToken = (length, alphabet = "0123456789abcdef") =>
  Array.from(crypto.getRandomValues(new Uint32Array(length)), (value) => alphabet[value % alphabet.length]).join("");

/** @type {(fileName: string, text: string) => void} */
export function downloadText(fileName, text) {
  Object.assign(element("a"), { href: URL.createObjectURL(new Blob([text])), download: fileName }).click();
}
