// @ts-check
// The controls beside a scene's title: deck navigation, the notes window and the vote.
// To navigate, they send Python the next scene's URL, so the server never receives the deck or its notes.
import { buildSceneUrl, getDeckSession, resumeCurrentDeck, saveSceneUrl } from "./deck_session.js";
import { createButton, element } from "./helpers.js";
import { PollBar } from "./poll_bar.js";
import { room, ROOM_KEY } from "./room.js";
import { getCurrentPage } from "./routes.js";
import { tab } from "./tab.js";

const NAVIGATION_TIMEOUT_MS = 6000;

/** @type {Mounting<PresenterData> | null} Streamlit remounts the component on each page, but this module persists. */
let component = null;
/** @type {BroadcastChannel | undefined} */
let notesChannel;
let pendingNavigation = { position: 0, deadline: 0 };

const pollBar = new PollBar();
const positionLabel = element("span", "deck-position");
const voteButton = createButton("Vote", showRoom);
const notesButton = createButton("Notes window", openNotesWindow);
const backButton = createButton("Back", () => navigateBy(-1), "deck-back");
const nextButton = createButton("Next", () => navigateBy(1), "deck-next primary");
const leaveButton = createButton("Leave the deck", leaveDeck, "quiet");
const buttons = [voteButton, notesButton, backButton, nextButton, leaveButton];
const root = element("div", "classroom presenter-controls", positionLabel, ...buttons, pollBar.node);

/** Return the position that is loading, or else the current one, so that two quick presses move by two scenes. */
function getTargetPosition() {
  const isNavigating = performance.now() < pendingNavigation.deadline;
  return isNavigating ? pendingNavigation.position : (component?.data.deck_position ?? 0);
}

/** @param {number} offset */
function navigateBy(offset) {
  const position = getTargetPosition() + offset;
  if (!component || !getDeckSession()?.deck.items[position - 1]) return;
  saveSceneUrl(component.data.deck_position ?? 0);
  pendingNavigation = { position, deadline: performance.now() + NAVIGATION_TIMEOUT_MS };
  component.setTriggerValue("go", buildSceneUrl(position, component.data.is_presenting));
}

function leaveDeck() {
  const parameters = new URLSearchParams(location.search);
  parameters.delete("deck");
  component?.setTriggerValue("go", `${getCurrentPage()}?${parameters}`);
}

function showRoom() {
  if (component && room.state === "closed") room.open(component.data.join_url);
  pollBar.joinDialog.show();
}

function openNotesWindow() {
  open(`notes#${tab.id}`, `notes-${tab.id}`, "popup,width=720,height=780");
}

function updateNotesWindow() {
  const deck = getDeckSession()?.deck;
  if (!component?.data.is_presenting || !component.data.deck_position || !deck) return;
  if (!notesChannel) {
    notesChannel = new BroadcastChannel(`knn-lab.notes.${tab.id}`);
    notesChannel.onmessage = ({ data: { key } }) => {
      // The notes window forwards the clicker's keys while it has the focus.
      if (key) dispatchEvent(new KeyboardEvent("keydown", { key }));
      else updateNotesWindow();
    };
  }
  const { slide, deck_position: position } = component.data;
  const pollAction = room.isInControl && slide.question ? pollBar.primaryAction : undefined;
  /** @type {NotesMessage} */
  const message = { deck, position, slide, poll: room.poll, advanceLabel: pollAction?.label ?? "Reveal" };
  notesChannel.postMessage(message);
}

function updateControls() {
  if (!component) return;
  const isPresenting = component.data.is_presenting;
  const position = component.data.deck_position ?? 0;
  const deck = position ? getDeckSession()?.deck : undefined;
  const item = deck?.items[position - 1];
  for (const control of [positionLabel, backButton, nextButton]) control.hidden = !item;
  for (const control of [voteButton, pollBar.node]) control.hidden = !isPresenting;
  notesButton.hidden = !isPresenting || !item;
  leaveButton.hidden = isPresenting;
  positionLabel.textContent = `${position} of ${deck?.items.length}${isPresenting ? "" : `: ${item?.title}`}`;
  positionLabel.title = deck?.title ?? "";
  voteButton.textContent = room.state === "closed" ? "Vote" : "Room";
  backButton.disabled = position === 1;
  nextButton.disabled = position === deck?.items.length;
  document.body.toggleAttribute("data-last-scene", nextButton.disabled);
  // The timestamp makes a repeated choice of the same option a state change.
  pollBar.update(component.data, (option) => component?.setStateValue("answer", { option, timestamp: Date.now() }));
  updateNotesWindow();
}

/**
 * Handle a clicker key from ui/keys.js, and return false if it should have its default effect on the page.
 * @param {"next" | "back" | "answer-skip"} action
 */
function handleClickerAction(action) {
  if (pollBar.joinDialog.node.open) {
    pollBar.joinDialog.node.close();
  } else if (action === "answer-skip") {
    if (room.state === "closed" || room.isObserver) return false;
    pollBar.advancePoll();
  } else {
    if (!new URLSearchParams(location.search).has("deck")) return false;
    navigateBy(action === "next" ? 1 : -1);
  }
  return true;
}

room.onChange = updateControls;
addEventListener("knn-lab.clicker", (event) => {
  if (handleClickerAction(/** @type {CustomEvent} */ (event).detail)) event.preventDefault();
});
addEventListener("storage", ({ key }) => {
  if (key === ROOM_KEY && component?.data.is_presenting) room.syncWithStorage(component.data.join_url);
});
addEventListener("popstate", () => (pendingNavigation.deadline = 0));
addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest(".deck-onward")) navigateBy(1);
});

/** @param {Mounting<PresenterData>} mountedComponent */
export default function mountPresenterControls(mountedComponent) {
  const previousPosition = component?.data.deck_position;
  component = mountedComponent;
  const { data, parentElement } = component;
  const position = data.deck_position;
  if (root.parentNode !== parentElement) parentElement.append(root);
  if (position === pendingNavigation.position) {
    pendingNavigation.deadline = 0;
  } else if (position && position !== previousPosition && position !== getTargetPosition()) {
    navigateBy(0); // repeat a request that was lost while the page changed
  }
  // The URL may have come from another person's deck.
  if (position && !getDeckSession()?.deck.items[position - 1] && !resumeCurrentDeck(position)) leaveDeck();
  if (data.is_presenting) room.resume(data.join_url);
  room.setSlide(data.is_presenting ? data.slide : null);
  updateControls();
}
