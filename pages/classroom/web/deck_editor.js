// @ts-check
// The deck editor on the Teach page. Every structural edit renders it again from storage.
import mountCopyButton from "../../ui/clipboard.js";
import { guardAgainstDoubleClicks } from "./clicks.js";
import { DeckError, encodeFragment, getErrorMessage, hasSameContent, MAX_LENGTHS, removeNotes } from "./deck.js";
import { getDeckSession, startDeckSession } from "./deck_session.js";
import {
  copyWithNewId,
  DECKS_KEY,
  findDeck,
  getOrCreateCurrentDeck,
  hasNewerLibrary,
  NEWER_LIBRARY_MESSAGE,
  readLibrary,
  requestPersistence,
  updateLibrary,
} from "./deck_store.js";
import { findIndex } from "./edits.js";
import { CHECKSUMS_KEY, markAsSaved, readDeckFile, saveDeck } from "./files.js";
import { createSelect, createTextField } from "./form_controls.js";
import { createButton, element, formatCount } from "./helpers.js";
import { createBackupNotice, createDamageNotice } from "./notices.js";
import { createSceneRow } from "./scene_row.js";
import { CONFLICT_MESSAGE, peekHistory, performEdit, stepHistory } from "./undo.js";

/** @typedef {import("./edits.js").Edit} Edit */

const DECK_TITLE_LABEL = "Title of the deck";
const EMPTY_DECK_HELP =
  "Add scenes from the list here. Or set one up in a lesson, in Practice or in the playground, and press Add to deck at the top of that page, which keeps its settings.";
const LOCAL_ONLY_WARNING =
  "Only this computer can open this link. To let students in, start the app with knn-lab --classroom, or build the deck on your department's server.";
const STUDENT_LINK_HELP = "This link takes students through the scenes as a guided path. It does not hold your notes.";
const FULL_LINK_HELP = "This link holds the whole deck, notes and all, for a colleague or for another computer.";

const status = Object.assign(element("div", "status"), { role: "status" });
const body = element("div");
const backupNotice = createBackupNotice();
const undoButton = createHistoryButton("Undo", "undo");
const redoButton = createHistoryButton("Redo", "redo");
const undoDescription = Object.assign(element("span", "muted"), { ariaLive: "polite" });
const undoBar = element("section", "actions undo-bar", undoButton, redoButton, undoDescription);
const root = element("div", "classroom editor", undoBar, body);
guardAgainstDoubleClicks(root);

/** @type {Mounting<EditorData>} */
let component;
let areNotesHidden = false; // true in a tab that has presented, because it may still be on the projector
/** @type {string | undefined} The initial selection of the scene picker. */
let suggestedRoute;

/**
 * Update the library, render the editor, and show any DeckError in the status line.
 * @param {(library: DeckLibrary) => void} mutate
 * @param {string | null} focusLabel The aria-label to focus. Null, for typing, keeps the existing fields.
 */
function commitChange(mutate, focusLabel) {
  let errorMessage = "";
  try {
    updateLibrary(mutate);
  } catch (error) {
    errorMessage = getErrorMessage(error);
  }
  status.replaceChildren(errorMessage);
  if (focusLabel !== null || errorMessage === CONFLICT_MESSAGE) renderEditor(focusLabel ?? "");
  else updateIndicators(readLibrary());
  if (errorMessage && focusLabel !== null) status.scrollIntoView({ block: "nearest" });
}

/** @type {(edit: Edit, description: string, focusLabel: string) => void} */
const commitEdit = (edit, description, focusLabel) =>
  commitChange((library) => performEdit(library, edit, description), focusLabel);

/** @type {(label: string, direction: import("./undo.js").Direction) => HTMLButtonElement} */
function createHistoryButton(label, direction) {
  const button = createButton(label, () => commitChange((library) => stepHistory(library, direction), label));
  button.ariaLabel = label;
  button.toggleAttribute("data-repeatable");
  button.onkeydown = (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault(); // it may still be held from a deletion
  };
  return button;
}

/**
 * Update the parts that typing can change, without replacing the focused field.
 * @param {DeckLibrary} library
 */
function updateIndicators(library) {
  const nextUndo = peekHistory(library, "undo");
  const nextRedo = peekHistory(library, "redo");
  undoButton.disabled = !nextUndo;
  redoButton.disabled = !nextRedo;
  redoButton.title = nextRedo?.description ?? "";
  const description = nextUndo?.description ?? "There is nothing to undo.";
  if (undoDescription.textContent !== description) undoDescription.textContent = description;
  undoBar.hidden = !library.decks.length && !nextUndo && !nextRedo;
  backupNotice.update();
}

/**
 * Add, as one edit, those of `decks` and `damaged` that are not stored yet. A stored deck matches at most one of them.
 * @param {Deck[]} decks
 * @param {unknown[]} damaged
 * @param {"added" | "opened"} verb For the edit's description.
 */
function addDecks(decks, damaged, verb) {
  let addedCount = 0;
  commitChange((library) => {
    const unmatchedDecks = [...library.decks];
    const newDecks = [];
    for (const deck of decks) {
      const index = unmatchedDecks.findIndex((other) => hasSameContent(other, deck));
      if (index < 0) newDecks.push(copyWithNewId(deck));
      else library.current = unmatchedDecks.splice(index, 1)[0].id;
    }
    const newDamaged = damaged.filter((entry) => findIndex(library.damaged, entry) < 0);
    addedCount = newDecks.length + newDamaged.length;
    if (addedCount === 0) return;
    const subject = addedCount === 1 && newDecks.length ? `“${newDecks[0].title}”` : formatCount(addedCount, "deck");
    /** @type {Edit} */
    const edit = { type: "decks", insert: true, index: library.decks.length, decks: newDecks, damaged: newDamaged };
    performEdit(library, edit, `${subject} ${addedCount === 1 ? "was" : "were"} ${verb}.`);
  }, DECK_TITLE_LABEL);
  if (addedCount === 0 && !status.textContent)
    status.append(decks.length === 1 ? "You have this deck already." : "That adds nothing to the decks that you have.");
}

/** @param {Deck} template */
function createDeck(template) {
  if (template.items.length) return addDecks([template], [], "added");
  const index = readLibrary().decks.length;
  const decks = [copyWithNewId(template)];
  commitEdit({ type: "decks", insert: true, index, decks, damaged: [] }, "An empty deck was added.", DECK_TITLE_LABEL);
}

/** @type {(id: string) => StoredDeck} It includes the text that has been typed since the last render. */
const readDeck = (id) => findDeck(readLibrary(), id) ?? { id, title: "", items: [] };

/** @param {string} id */
function deleteDeck(id) {
  const deck = readDeck(id);
  const index = findIndex(readLibrary().decks, deck);
  const description = `The deck “${deck.title}” was deleted.`;
  commitEdit({ type: "decks", insert: false, index, decks: [deck], damaged: [] }, description, "Undo");
}

/** @param {unknown} entry */
function discardDamagedEntry(entry) {
  const description = "The damaged deck was discarded.";
  commitEdit({ type: "decks", insert: false, index: 0, decks: [], damaged: [entry] }, description, "Undo");
}

/** @param {File} file */
async function openFile(file) {
  try {
    const { decks, damaged } = await readDeckFile(file);
    addDecks(decks, damaged, "opened");
    markAsSaved(readLibrary().decks.filter((stored) => decks.some((deck) => hasSameContent(stored, deck))));
    backupNotice.update();
  } catch (error) {
    status.replaceChildren(`${getErrorMessage(error)} Your decks are unchanged.`);
  }
}

/** @type {(id: string, position: number) => void} */
function presentDeck(id, position) {
  const deck = readDeck(id);
  if (!deck.items[position - 1]) return;
  component.setTriggerValue("go", startDeckSession(deck, { isPresenting: true, position }));
}

/** @type {(deck: Deck, help: string) => Promise<void>} */
async function showDeckLink(deck, help) {
  const url = `${component.data.deck_url}#${await encodeFragment(deck)}`;
  const urlField = Object.assign(createTextField("input", "The link", url, url.length), { readOnly: true });
  const copyRow = element("div", "actions", urlField, element("button"), element("p"));
  mountCopyButton({ data: { label: "Copy", text: url }, parentElement: copyRow });
  const warning = component.data.is_local_only ? element("p", "", LOCAL_ONLY_WARNING) : "";
  status.replaceChildren(element("p", "", help), copyRow, warning);
}

/** @param {DeckLibrary} library */
function createLibraryToolbar({ decks, current }) {
  const deckOptions = decks.map(({ id, title }) => new Option(title || "Untitled", id, false, id === current));
  const deckSelect = createSelect("Deck", deckOptions, (id) =>
    commitChange((library) => (library.current = id), "Deck"),
  );
  const templates = [{ title: "My deck", items: [] }, ...component.data.plans];
  const templateOptions = [
    new Option("New deck…", ""),
    ...templates.map(({ title }, index) => new Option(index ? `From the plan “${title}”` : "Empty", String(index))),
  ];
  const fileInput = Object.assign(element("input"), { type: "file", hidden: true });
  fileInput.onchange = async () => {
    if (fileInput.files[0]) await openFile(fileInput.files[0]);
    fileInput.value = "";
  };
  return element(
    "div",
    "actions",
    decks.length > 1 && deckSelect,
    createSelect("New deck", templateOptions, (index) => createDeck(templates[Number(index)])),
    createButton("Open a file", () => fileInput.click()),
    fileInput,
  );
}

/** @param {StoredDeck} deck */
function createTitleField({ id, title }) {
  return createTextField("input", DECK_TITLE_LABEL, title, MAX_LENGTHS.title, (text) =>
    commitChange((library) => {
      const storedDeck = findDeck(library, id);
      if (storedDeck) storedDeck.title = text;
    }, null),
  );
}

/** @param {StoredDeck} deck */
function createDeckToolbar({ id, items }) {
  function saveFile() {
    saveDeck(readDeck(id));
    backupNotice.update();
  }
  function showNotes() {
    areNotesHidden = false;
    renderEditor("Note on scene 1");
  }
  const contentButtons = [
    createButton("Present", () => presentDeck(id, 1), "primary"),
    createButton("Link for students", () => showDeckLink(removeNotes(readDeck(id)), STUDENT_LINK_HELP)),
    createButton("Link with notes", () => showDeckLink(readDeck(id), FULL_LINK_HELP)),
    createButton("Save as a file", saveFile),
  ];
  return element(
    "div",
    "actions",
    ...(items.length ? contentButtons : []),
    areNotesHidden && createButton("Show the notes", showNotes),
    createButton("Delete the deck", () => deleteDeck(id), "quiet"),
  );
}

/** @type {(deckId: string, item: DeckItem, index: number) => import("./scene_row.js").RowHandlers} */
const createRowHandlers = (deckId, item, index) => ({
  onInput(field, text) {
    commitChange((library) => {
      const items = findDeck(library, deckId)?.items ?? [];
      const storedIndex = findIndex(items, item, index);
      if (storedIndex < 0) throw new DeckError(CONFLICT_MESSAGE);
      item[field] = text; // `item` must stay equal to its stored copy, by which it is found
      items[storedIndex] = item;
    }, null);
  },
  onPresent: () => presentDeck(deckId, index + 1),
  onMove(direction) {
    const to = direction === "up" ? index - 1 : index + 1;
    const description = `“${item.title}” was moved ${direction}.`;
    const focusLabel = `Move scene ${to + 1} ${direction}`;
    commitEdit({ type: "move", deckId, from: index, to, scene: item.scene }, description, focusLabel);
  },
  onRemove: () =>
    commitEdit({ type: "scene", insert: false, deckId, index, item }, `“${item.title}” was removed.`, "Undo"),
});

/** @param {StoredDeck} deck */
function createSceneList(deck) {
  const rows = deck.items.map((item, index) =>
    createSceneRow(deck, index, areNotesHidden, createRowHandlers(deck.id, item, index)),
  );
  return element("ol", "", ...rows);
}

function createScenePicker() {
  const groups = Object.entries(component.data.catalog).map(([label, titlesByRoute]) => {
    const options = Object.entries(titlesByRoute).map(([route, title]) => new Option(title, route));
    return Object.assign(element("optgroup", "", ...options), { label });
  });
  const select = createSelect("Scene to add", groups);
  select.value = suggestedRoute ?? select.value;
  const buttonLabel = "Add the scene";
  function addSelectedScene() {
    const [{ value: route, text: title }] = select.selectedOptions;
    suggestedRoute = select.options[select.selectedIndex + 1]?.value ?? route; // consecutive steps take one click each
    commitChange((library) => {
      const { id: deckId, items } = getOrCreateCurrentDeck(library);
      const item = { scene: route, title, note: "" };
      performEdit(library, { type: "scene", insert: true, deckId, index: items.length, item }, `“${title}” was added.`);
    }, buttonLabel);
  }
  const addButton = Object.assign(createButton("Add", addSelectedScene), { ariaLabel: buttonLabel });
  return element("div", "actions", select, addButton);
}

/**
 * Focus the control whose aria-label is `label`. If it is disabled, focus the first enabled one in its row.
 * @param {string} label
 */
function focusControl(label) {
  const control = [...root.querySelectorAll("[aria-label]")].find((candidate) => candidate.ariaLabel === label);
  const fallback = control?.closest("li, .undo-bar")?.querySelector("input, button:enabled");
  (control?.disabled ? fallback : control)?.focus({ preventScroll: undoBar.contains(control ?? null) });
}

function renderEditor(focusLabel = "") {
  const library = readLibrary();
  const deck = findDeck(library, library.current);
  const damageNotices = library.damaged.map((entry) =>
    createDamageNotice(entry, {
      onRecover: (decks) => addDecks(decks, [], "added"),
      onDiscard: () => discardDamagedEntry(entry),
    }),
  );
  const children = [
    backupNotice.node,
    hasNewerLibrary() && !status.textContent && element("p", "notice", NEWER_LIBRARY_MESSAGE),
    ...damageNotices,
    createLibraryToolbar(library),
    deck && createTitleField(deck),
    deck && createDeckToolbar(deck),
    status,
    deck?.items.length ? createSceneList(deck) : element("p", "", EMPTY_DECK_HELP),
    createScenePicker(),
  ];
  body.replaceChildren(...children.filter(Boolean));
  updateIndicators(library);
  focusControl(focusLabel);
}

addEventListener("storage", ({ key }) => {
  const isCleared = key === null;
  if (root.isConnected && (isCleared || key === DECKS_KEY || key === CHECKSUMS_KEY)) renderEditor();
});
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && root.isConnected) renderEditor();
});

/** @param {Mounting<EditorData>} mountedComponent */
export default function mountDeckEditor(mountedComponent) {
  component = mountedComponent;
  if (root.parentNode === component.parentElement) return;
  component.parentElement.append(root);
  status.replaceChildren();
  areNotesHidden = Boolean(getDeckSession());
  if (readLibrary().decks.length) requestPersistence();
  renderEditor();
}
