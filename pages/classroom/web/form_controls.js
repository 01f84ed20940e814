// @ts-check
// Labelled inputs for the deck editor.
import { element } from "./helpers.js";

/** @type {(label: string, options: HTMLElement[], onChange?: (value: string) => void) => HTMLSelectElement} */
export function createSelect(label, options, onChange) {
  const select = element("select", "", ...options);
  return Object.assign(select, { ariaLabel: label, onchange: () => onChange?.(select.value) });
}

/**
 * @param {"input" | "textarea"} tag
 * @param {string} label
 * @param {string} value
 * @param {number} maxLength
 * @param {(text: string) => void} [onInput]
 * @returns {HTMLInputElement | HTMLTextAreaElement}
 */
export function createTextField(tag, label, value, maxLength, onInput) {
  const field = Object.assign(element(tag), { ariaLabel: label, placeholder: label, value, maxLength });
  return Object.assign(field, { oninput: () => onInput?.(field.value) });
}
