// @ts-check
// The /deck page, which opens the deck in its URL fragment.
import { decodeFragment, getErrorMessage } from "./deck.js";
import { startDeckSession } from "./deck_session.js";
import { importDeck, updateLibrary } from "./deck_store.js";
import { createButton, element, formatCount, getElement } from "./helpers.js";

const heading = getElement("h1");
const status = getElement("#status");
const content = getElement("#content");

/** @param {Deck} deck */
function addToLibrary(deck) {
  try {
    updateLibrary((library) => importDeck(library, deck));
    location.assign("teach");
  } catch (error) {
    status.textContent = getErrorMessage(error);
  }
}

/** @param {Deck} deck */
function renderDeck(deck) {
  /** @param {number} position */
  const openScene = (position) => location.assign(startDeckSession(deck, { isPresenting: false, position }));
  const hasNotes = deck.items.some((item) => item.note);
  const advice = hasNotes
    ? "It holds a lecturer's notes too, which you can read in Teach once you have added it to your decks."
    : "In each you predict what will happen, try it, and read why.";
  document.title = heading.textContent = deck.title || "A deck";
  status.textContent = `This is a path through ${formatCount(deck.items.length, "scene")} of kNN Lab, a course on k-nearest neighbours. ${advice}`;
  const buttons = [
    deck.items.length > 0 && createButton("Start", () => openScene(1), hasNotes ? "" : "primary"),
    createButton("Add to my decks", () => addToLibrary(deck), hasNotes ? "primary" : ""),
  ];
  const listItems = deck.items.map(({ title }, index) => {
    const button = createButton(title || "A scene", () => openScene(index + 1), "quiet");
    return element("li", "", button);
  });
  content.append(element("div", "actions", ...buttons), element("ol", "", ...listItems));
}

async function openFragment() {
  content.replaceChildren();
  try {
    renderDeck(await decodeFragment(location.hash.slice(1)));
  } catch (error) {
    status.textContent = getErrorMessage(error);
    heading.textContent = "This deck cannot be opened";
  }
}

addEventListener("hashchange", openFragment);
openFragment();
