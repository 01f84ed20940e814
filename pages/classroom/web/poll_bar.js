// @ts-check
// The bar under a slide that shows the poll to the class.
import { refill } from "../../board/web/dom.js";
import { clickRevealButton } from "../../streamlit_adapter/web/streamlit_dom.js";
import { guardAgainstDoubleClicks } from "./clicks.js";
import { createButton, element, formatCount, LETTERS } from "./helpers.js";
import { JoinDialog } from "./join_dialog.js";
import { createPollChart, findPopularWrongOptions, sumVotes } from "./poll_chart.js";
import { room } from "./room.js";

const CLICKER_DEBOUNCE_MS = 1000; // so that an accidental second press neither skips a round nor reveals the answer
const CONFIRMATION_TIMEOUT_MS = 4000;
const MAX_WRONG_OPTION_BUTTONS = 2;
const ROOM_LOST_MESSAGE =
  "The room has gone, and its votes with it. The server was restarted, or the room was idle for four hours.";

/**
 * @typedef {{ label: string, run: () => unknown }} PollAction
 * @typedef {object} PollView
 * @property {string | HTMLElement} content
 * @property {PollAction[]} actions The clicker runs the first.
 * @property {boolean} [hasNoVotes] If true, the clicker instead reveals the answer, after a confirmation.
 */

/** @type {(label: string, command: Parameters<typeof room.sendCommand>[0]) => PollAction} */
const createCommandAction = (label, command) => ({ label, run: () => room.sendCommand(command) });

/** @type {(poll: Poll) => PollView} */
function getVotingView({ counts, round }) {
  const voteCount = sumVotes(counts[round - 1]);
  const isSecondRound = round > 1;
  const total = element("b", "", formatCount(voteCount, isSecondRound ? "second vote" : "vote"));
  const action = isSecondRound
    ? { label: "Reveal both votes", run: clickRevealButton }
    : createCommandAction("Show the split", "split");
  return {
    content: element("p", "count", total, ` · ${formatCount(room.phoneCount, "phone")} in the room`),
    actions: [action],
    hasNoVotes: voteCount === 0,
  };
}

/** @type {(poll: Poll, slide: Slide, onAnswer: (optionId: string) => void) => PollView} */
function getRevealedView({ counts }, slide, onAnswer) {
  const indices = findPopularWrongOptions(counts, slide.correct_index).slice(0, MAX_WRONG_OPTION_BUTTONS);
  return {
    content: createPollChart(counts, slide.correct_index),
    actions: indices.map((index) => ({
      label: `Why not ${LETTERS[index]}?`,
      run: () => onAnswer(slide.option_ids[index]),
    })),
  };
}

/** @type {(slide: Slide) => PollView} */
function getObserverView(slide) {
  const poll = room.latestPoll;
  const wouldReveal = slide.is_revealed && poll && poll.key === slide.question?.key && poll.stage !== "revealed";
  const warning = wouldReveal ? " Moving the room here will show them this answer." : "";
  return {
    content: `The phones are following another tab.${warning}`,
    actions: [createCommandAction("Move the room here", "present")],
  };
}

/** @type {(data: PresenterData, onAnswer: (optionId: string) => void) => PollView} */
function getPollView({ slide, join_url }, onAnswer) {
  const { poll } = room;
  if (room.state === "gone") {
    const actions = [
      { label: "Open it again", run: () => room.open(join_url) },
      { label: "Dismiss", run: () => room.close() },
    ];
    return { content: room.warning || ROOM_LOST_MESSAGE, actions };
  }
  if (room.state !== "open") return { content: "Connecting to the room…", actions: [], hasNoVotes: true };
  if (room.isObserver) return getObserverView(slide);
  if (!slide.question) {
    const actions = [createCommandAction("Download the counts", "counts")];
    return { content: "There is nothing to vote on here.", actions };
  }
  if (slide.is_revealed) {
    if (poll?.counts.flat().some(Boolean)) return getRevealedView(poll, slide, onAnswer);
    return { content: "The answer is showing, so there is no vote.", actions: [] };
  }
  if (!poll)
    return { content: room.warning, actions: [createCommandAction("Ask this question", "ask")], hasNoVotes: true };
  if (poll.stage === "voting") return getVotingView(poll);
  return { content: createPollChart(poll.counts, null), actions: [createCommandAction("Vote again", "again")] };
}

export class PollBar {
  joinDialog = new JoinDialog();
  #content = element("div", "poll-content");
  #buttons = element("div", "actions");
  #warning = element("p", "warning");
  #bar = element("section", "vote-strip", this.joinDialog.openButton, this.#content, this.#buttons);
  node = element("div", "", this.#bar, this.joinDialog.node);
  /** @type {PollView} */
  #view = { content: "", actions: [] };
  #lastPressTime = -Infinity;
  #lastWarningTime = -Infinity;

  constructor() {
    this.#bar.ariaLabel = "The vote";
    guardAgainstDoubleClicks(this.node);
  }

  /** @returns {PollAction | undefined} */
  get primaryAction() {
    return this.#view.actions[0];
  }

  /**
   * @param {PresenterData} data
   * @param {(optionId: string) => void} onAnswer Called when the presenter picks a wrong option to discuss.
   */
  update(data, onAnswer) {
    this.#bar.hidden = room.state === "closed";
    this.joinDialog.update(data);
    this.#view = getPollView(data, onAnswer);
    this.#content.replaceChildren(this.#view.content, this.#view.hasNoVotes ? this.#warning : "");
    // The buttons are rebuilt only when their labels change, so that none is replaced during a click.
    const labels = this.#view.actions.map((action) => action.label);
    refill(this.#buttons, labels, () =>
      labels.map((label, index) => createButton(label, () => this.#view.actions[index].run(), index ? "" : "primary")),
    );
  }

  /** Move the poll to its next stage, for a press of the clicker's blank-screen button. */
  advancePoll() {
    const now = performance.now();
    if (now < this.#lastPressTime + CLICKER_DEBOUNCE_MS) return;
    this.#lastPressTime = now;
    if (this.#view.hasNoVotes) {
      this.#revealAfterConfirmation(now);
    } else if (room.slide?.question) {
      if (room.state === "open") this.primaryAction?.run();
      else clickRevealButton();
    }
  }

  /** @param {number} now */
  #revealAfterConfirmation(now) {
    if (now < this.#lastWarningTime + CONFIRMATION_TIMEOUT_MS) return clickRevealButton();
    this.#lastWarningTime = now;
    this.#warning.textContent = "Nobody has voted yet. Press again to reveal anyway.";
    setTimeout(() => (this.#warning.textContent = ""), CONFIRMATION_TIMEOUT_MS);
  }
}
