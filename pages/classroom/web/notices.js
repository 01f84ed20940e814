// @ts-check
// The editor's notices about storage: decks that are in no file, and entries that are damaged.
import { getErrorMessage, MAX_LENGTHS } from "./deck.js";
import { filterUnsaved, saveAllDecks } from "./files.js";
import { createButton, downloadText, element } from "./helpers.js";
import { recoverDecks } from "./recovery.js";
import { parseEntry, readLibrary } from "./deck_store.js";

const STORAGE_WARNING =
  "Decks are kept only in this browser, which may erase them. Safari does so after seven days without a visit.";

/** Return the notice's node, and a function that updates it from storage. */
export function createBackupNotice() {
  const summary = element("p");
  const saveButton = createButton("Save all decks", () => {
    saveAllDecks();
    update();
  });
  const node = element(
    "div",
    "actions backup",
    element("div", "", summary, element("p", "muted", STORAGE_WARNING)),
    saveButton,
  );

  function update() {
    const { decks } = readLibrary();
    const titles = filterUnsaved(decks).map(({ title }) => `“${title || "Untitled"}”`);
    const subject = new Intl.ListFormat("en-GB").format(titles);
    summary.textContent = titles.length
      ? `${subject} ${titles.length === 1 ? "has" : "have"} changes that are in no file.`
      : "Every deck is in a file, as it now stands.";
    saveButton.classList.toggle("primary", titles.length > 0);
    node.hidden = !decks.length;
  }
  return { node, update };
}

/** @param {unknown} entry */
function describeDamage(entry) {
  try {
    parseEntry(entry);
    return "";
  } catch (error) {
    return getErrorMessage(error);
  }
}

/**
 * @param {any} entry A damaged storage entry.
 * @param {{ onRecover: (decks: Deck[]) => void, onDiscard: () => void }} handlers
 */
export function createDamageNotice(entry, { onRecover, onDiscard }) {
  const subject =
    typeof entry?.title === "string" && entry.title
      ? `The deck “${entry.title.slice(0, MAX_LENGTHS.title)}”`
      : "Something stored with your decks";
  const readableDecks = recoverDecks(entry);
  const actions = element(
    "div",
    "actions",
    readableDecks.length > 0 && createButton("Open what can be read", () => onRecover(readableDecks)),
    createButton("Download it as text", () =>
      downloadText("damaged-deck.txt", typeof entry === "string" ? entry : JSON.stringify(entry, null, 1)),
    ),
    createButton("Discard it", onDiscard, "quiet"),
  );
  return element(
    "div",
    "notice",
    element("p", "", `${subject} cannot be opened. ${describeDamage(entry)} It stays stored until you discard it.`),
    actions,
  );
}
