// @ts-check
// The /notes page, the presenter's second window. It talks only to the presenting tab, over a BroadcastChannel.
import { createButton, element, getElement, LETTERS } from "./helpers.js";
import { createPollChart } from "./poll_chart.js";

const CLICKER_KEYS = ["PageUp", "PageDown", "b", "B", "."];
const channel = new BroadcastChannel(`knn-lab.notes.${location.hash.slice(1)}`);

/** @param {string} key */
const forwardKey = (key) => channel.postMessage({ key });

/** @type {(title: string, ...children: HTMLElement[]) => HTMLElement} */
const createSection = (title, ...children) => element("section", "", element("h2", "", title), ...children);

/** @param {Slide} slide */
function createAnswerSection({ question, correct_index, explanation, is_revealed }) {
  if (!question) return null;
  const options = question.options.map((text, index) => {
    const label = `${LETTERS[index]}: ${text}`;
    return index === correct_index ? element("p", "correct", `${label} ✓`) : element("p", "", label);
  });
  const title = is_revealed ? "The answer is showing" : "The answer";
  return createSection(title, element("p", "", question.text), ...options, element("p", "explanation", explanation));
}

/** @param {NotesMessage} message */
function renderNotes({ deck, position, slide, poll, advanceLabel }) {
  advanceButton.textContent = advanceLabel;
  const note = deck.items[position - 1]?.note;
  const nextItem = deck.items[position];
  const pollTitle = poll?.stage === "voting" ? "The vote so far, which the room cannot see" : "The vote";
  const children = [
    element("p", "muted", `${deck.title}, ${position} of ${deck.items.length}`),
    element("h1", "", slide.title),
    note ? element("p", "note", note) : element("p", "muted", "You wrote no note on this scene."),
    createSection("Next", element("p", "", nextItem?.title ?? "This is the last scene.")),
    poll && createSection(pollTitle, createPollChart(poll.counts, slide.correct_index)),
    createAnswerSection(slide),
  ];
  getElement("#content").replaceChildren(...children.filter(Boolean));
}

const backButton = createButton("Back", () => forwardKey("PageUp"));
const advanceButton = createButton("Reveal", () => forwardKey("b"));
const nextButton = createButton("Next", () => forwardKey("PageDown"), "primary");
getElement("main").prepend(
  element("nav", "actions", backButton, advanceButton, nextButton),
  element("p", "muted", "The clicker's blank-screen button, or B, presses the middle one."),
);
addEventListener("keydown", (event) => {
  if (!CLICKER_KEYS.includes(event.key) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!event.repeat) forwardKey(event.key);
});
channel.onmessage = ({ data }) => renderNotes(data);
channel.postMessage({}); // a message without a key requests the current state
