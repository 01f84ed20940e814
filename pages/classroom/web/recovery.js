// @ts-check
// Extracts valid decks from a damaged storage entry, which is either a parsed value or text that is not a deck list.
import { MAX_LENGTHS, MAX_SCENES, ROUTE_PATTERN } from "./deck.js";

const FALLBACK_ROUTE = "playground";
// A string field of JSON text, up to its closing quote or its first invalid character.
const STRING_FIELD_PATTERN = /"(id|title|scene|note)"\s*:\s*"((?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*)/gu;

/**
 * Rebuild decks from the fields in `text`, where `id` starts a deck and `scene` starts an item.
 * @param {string} text
 */
function scanDecks(text) {
  /** @type {{ title?: string, items: Record<string, string>[] }[]} */
  const decks = [];
  for (const [, name, escaped] of text.matchAll(STRING_FIELD_PATTERN)) {
    if (name === "id" || !decks.length) decks.push({ items: [] });
    const deck = decks[decks.length - 1];
    const value = JSON.parse(`"${escaped}"`);
    if (name === "title" && !deck.items.length && deck.title === undefined) {
      deck.title = value;
    } else if (name !== "id") {
      const item = deck.items.at(-1);
      if (name === "scene" || !item || name in item) deck.items.push({});
      deck.items[deck.items.length - 1][name] = value;
    }
  }
  return decks;
}

/** @type {(value: unknown, maxLength: number) => string} */
function toText(value, maxLength) {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return value == null ? "" : text.slice(0, maxLength);
}

/** @type {(item: any) => DeckItem} */
function repairItem(item) {
  const note = toText(item?.note, MAX_LENGTHS.note);
  const title = toText(item?.title, MAX_LENGTHS.title);
  if (typeof item?.scene === "string" && item.scene.length <= MAX_LENGTHS.scene && ROUTE_PATTERN.test(item.scene))
    return { scene: item.scene, title, note };
  return { scene: FALLBACK_ROUTE, title: toText(`Address lost: ${title}`, MAX_LENGTHS.title), note };
}

/**
 * Return the decks that are readable in `entry`. One of more than MAX_SCENES scenes is split.
 * @param {any} entry
 * @returns {Deck[]}
 */
export function recoverDecks(entry) {
  const text = typeof entry === "string" ? entry : JSON.stringify(entry);
  const sources = Array.isArray(entry?.items) ? [entry] : scanDecks(text);
  const decks = [];
  for (const source of sources) {
    const title = toText(`Recovered: ${toText(source.title, MAX_LENGTHS.title) || "Untitled"}`, MAX_LENGTHS.title);
    for (let start = 0; start < source.items.length; start += MAX_SCENES) {
      decks.push({ title, items: source.items.slice(start, start + MAX_SCENES).map(repairItem) });
    }
  }
  return decks;
}
