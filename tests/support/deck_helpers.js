import { readFileSync } from "node:fs";
import { URL } from "node:url";

function createStorage() {
  const entries = new Map();
  return {
    getItem: (key) => entries.get(key) ?? null,
    setItem: (key, text) => entries.set(key, text),
    removeItem: (key) => entries.delete(key),
  };
}

/** Replace localStorage and sessionStorage with empty in-memory stubs. */
export function resetStorage() {
  for (const area of ["localStorage", "sessionStorage"])
    Object.defineProperty(globalThis, area, { value: createStorage(), configurable: true });
}

/** Return the text of a frozen example of a stored format. */
export const readReference = (name) => readFileSync(new URL(`../e2e/reference/${name}`, import.meta.url), "utf8");

/** Return a stored deck with a scene for each of `sceneTitles`. */
export const createDeck = (id, sceneTitles = []) => ({
  id,
  title: id,
  items: sceneTitles.map((title) => ({ scene: `voting/${title}`, title, note: "" })),
});
