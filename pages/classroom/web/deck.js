// @ts-check
// Validation and serialisation of a deck, as a file and as a URL fragment. docs/stored-formats.md describes both.

export const FORMAT_VERSION = 1;
export const MAX_SCENES = 100;
export const MAX_LENGTHS = { title: 120, note: 2000, scene: 6000 };
export const MAX_DECK_BYTES = 2 ** 21; // exceeds the size of a deck at every limit
export const ROUTE_PATTERN = /^[a-z-]+(\/[a-z-]+)?(\?[^#]*)?$/;
export const TOO_LARGE_MESSAGE = "That is too large to be a deck from kNN Lab.";
const NEWER_VERSION_MESSAGE = "That deck comes from a later release of kNN Lab, so it cannot be opened here.";
const DAMAGED_LINK_MESSAGE =
  "This link to a deck is damaged, or was cut short. Links are often cut when they are sent in a message, so ask for it again, or for the deck as a file.";

/** An expected failure to read, store or edit a deck. The message is shown to the user. */
export class DeckError extends Error {}

/**
 * Return the message of a DeckError, and rethrow any other error.
 * @param {unknown} error
 */
export function getErrorMessage(error) {
  if (error instanceof DeckError) return error.message;
  throw error;
}

/**
 * @param {any} object Unvalidated JSON.
 * @param {keyof typeof MAX_LENGTHS} field
 * @param {string} owner A possessive for error messages, such as "scene 2's".
 */
function parseField(object, field, owner) {
  const value = object?.[field] ?? "";
  if (typeof value !== "string" || (field === "scene" && !ROUTE_PATTERN.test(value)))
    throw new DeckError(`That deck is damaged: ${owner} ${field === "scene" ? "address" : field} cannot be read.`);
  const maxLength = MAX_LENGTHS[field];
  if (value.length > maxLength)
    throw new DeckError(`In that deck, ${owner} ${field} has more than ${maxLength} characters, which is the limit.`);
  return value;
}

/**
 * Return a copy of `json` with only a deck's fields, or throw DeckError.
 * @param {any} json
 * @returns {Deck}
 */
export function parseDeck(json) {
  if (json?.version > FORMAT_VERSION) throw new DeckError(NEWER_VERSION_MESSAGE);
  if (json?.version !== FORMAT_VERSION || !Array.isArray(json.items))
    throw new DeckError("That is not a deck from kNN Lab.");
  if (json.items.length > MAX_SCENES)
    throw new DeckError(`That deck has ${json.items.length} scenes, and the limit is ${MAX_SCENES}.`);
  const items = /** @type {unknown[]} */ (json.items).map((item, index) => {
    const owner = `scene ${index + 1}'s`;
    return {
      scene: parseField(item, "scene", owner),
      title: parseField(item, "title", owner),
      note: parseField(item, "note", owner),
    };
  });
  return { title: parseField(json, "title", "its"), items };
}

/** @type {(deck: Deck) => string} */
export const serializeDeck = ({ title, items }) => JSON.stringify({ version: FORMAT_VERSION, title, items }, null, 1);

/** @type {(deck: Deck) => Deck} */
export const removeNotes = ({ title, items }) => ({ title, items: items.map((item) => ({ ...item, note: "" })) });

/** @type {(first: unknown, second: unknown) => boolean} For JSON values whose keys are in the same order. */
export const isEqual = (first, second) => JSON.stringify(first) === JSON.stringify(second);

/** @type {(first: Deck, second: Deck) => boolean} */
export const hasSameContent = (first, second) => first.title === second.title && isEqual(first.items, second.items);

/**
 * Return `deck` as a URL fragment, which a browser never sends to the server.
 * @param {Deck} deck
 */
export async function encodeFragment({ title, items }) {
  const stream = new Blob([JSON.stringify({ title, items })]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `${FORMAT_VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/**
 * Decompress `bytes` to text. Throw DeckError as soon as the output exceeds MAX_DECK_BYTES.
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
async function decompressText(bytes) {
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  let byteCount = 0;
  while (true) {
    const { done, value: chunk } = await reader.read();
    if (done) return new Blob(chunks).text();
    byteCount += chunk.length;
    if (byteCount > MAX_DECK_BYTES) throw new DeckError(TOO_LARGE_MESSAGE);
    chunks.push(chunk);
  }
}

/**
 * Return the deck in `fragment`, or throw DeckError. Trailing punctuation, as in a pasted message, is ignored.
 * @param {string} fragment
 */
export async function decodeFragment(fragment) {
  const [, version, base64Url] = fragment.match(/^(\d+)\.([\w-]*)/) ?? [];
  if (Number(version) > FORMAT_VERSION) throw new DeckError(NEWER_VERSION_MESSAGE);
  try {
    const binary = atob(base64Url.replaceAll("-", "+").replaceAll("_", "/"));
    const text = await decompressText(Uint8Array.from(binary, (character) => character.charCodeAt(0)));
    return parseDeck({ ...JSON.parse(text), version: Number(version) });
  } catch (error) {
    throw error instanceof DeckError ? error : new DeckError(DAMAGED_LINK_MESSAGE);
  }
}
