// @ts-check
// The /join page, on which a student votes. There is no account: a random token makes each device count once.
import { createButton, element, generateToken, getElement, LETTERS } from "./helpers.js";
import { ReconnectingSocket } from "./reconnecting_socket.js";
import { JsonStorage } from "./storage.js";

const UNKNOWN_ROOM_MESSAGE =
  "No room has that code. Check it against the slide. A room also ends when the lecturer closes it, when it has been idle for four hours, or when the server restarts.";
const CLOSED_ROOM_MESSAGE =
  "This room has closed, or the server was restarted. If the lecturer opens it again, this page will come back by itself.";

const form = getElement("form");
const codeInput = /** @type {HTMLInputElement} */ (getElement("#code"));
const status = getElement("#status");
const content = getElement("#content");
const tokenStorage = new JsonStorage("localStorage", "knn-lab.voter");
if (typeof tokenStorage.read() !== "string") tokenStorage.write(generateToken(32));

/** @type {ReconnectingSocket | undefined} */
let socket;
/** @type {Poll | null} */
let poll = null;
/** @type {{ poll: string, round: number, option: number } | null} A vote that the server has not yet confirmed. */
let pendingBallot = null;
let hasJoined = false;
let isConnected = false;
let errorMessage = "";

function getStatusText() {
  if (errorMessage) return errorMessage;
  if (!isConnected)
    return pendingBallot ? "The connection is lost. Your vote will be sent when it is back." : "Connecting…";
  if (!poll) return "You are in. The next question will appear here.";
  const chosenLetter = poll.mine === null ? "" : LETTERS[poll.mine];
  if (poll.stage === "revealed") {
    const choice = poll.mine === poll.right ? "it" : chosenLetter;
    return `The answer is ${LETTERS[poll.right ?? 0]}. ${chosenLetter && `You chose ${choice}.`}`;
  }
  if (poll.stage === "split")
    return `The vote is closed. ${chosenLetter && `You chose ${chosenLetter}. `}Find someone who chose differently, and tell each other why.`;
  if (pendingBallot) return "Sending…";
  if (chosenLetter) return `Your vote for ${chosenLetter} is counted. You can change it until the vote closes.`;
  return poll.round > 1 ? "Vote again, now that you have discussed it." : "Choose one.";
}

/** @param {number} optionIndex */
function castVote(optionIndex) {
  if (!poll) return;
  pendingBallot = { poll: poll.id, round: poll.round, option: optionIndex };
  socket?.send(pendingBallot);
  renderPage();
}

/** @type {(text: string, index: number) => HTMLElement} */
function createOptionButton(text, index) {
  const button = createButton("", () => castVote(index), "option");
  button.append(element("b", "", LETTERS[index]), element("span", "", text));
  return button;
}

function renderPage() {
  form.hidden = hasJoined && !errorMessage;
  const statusText = getStatusText();
  if (status.textContent !== statusText) status.textContent = statusText;
  const pollId = poll?.id ?? "";
  if (content.dataset.poll !== pollId) {
    content.dataset.poll = pollId;
    content.replaceChildren(...(poll ? [element("h2", "", poll.text), ...poll.options.map(createOptionButton)] : []));
  }
  content.querySelectorAll("button").forEach((button, index) => {
    button.disabled = poll?.stage !== "voting";
    button.ariaPressed = String(index === (pendingBallot?.option ?? poll?.mine));
    button.classList.toggle("correct", index === poll?.right);
  });
}

/**
 * Drop the pending ballot if it is confirmed or its round has closed. Otherwise send it again after a reconnection.
 * @param {boolean} isReconnection
 */
function reconcileBallot(isReconnection) {
  if (!pendingBallot) return;
  const isRoundOpen = poll?.stage === "voting" && poll.id === pendingBallot.poll && poll.round === pendingBallot.round;
  if (!isRoundOpen || poll?.mine === pendingBallot.option) pendingBallot = null;
  else if (isReconnection) socket?.send(pendingBallot);
}

/** @param {RoomMessage} message */
function handleMessage(message) {
  const wasConnected = isConnected;
  isConnected = "poll" in message;
  poll = message.poll ?? null;
  reconcileBallot(!wasConnected);
  if (isConnected) {
    hasJoined = true;
    errorMessage = "";
  } else {
    errorMessage = message.refused ?? (hasJoined ? CLOSED_ROOM_MESSAGE : UNKNOWN_ROOM_MESSAGE);
    if (!hasJoined) socket?.close();
  }
  renderPage();
}

function handleDisconnect() {
  isConnected = false;
  renderPage();
}

/** @param {string} typedCode */
function joinRoom(typedCode) {
  const code = typedCode.toUpperCase().replace(/[\s-]/g, "");
  socket?.close();
  hasJoined = false;
  isConnected = false;
  poll = null;
  pendingBallot = null;
  errorMessage = /^[A-Z]{6}$/.test(code) ? "" : "A room's code is six letters. It is on the slide.";
  if (!errorMessage) {
    history.replaceState(null, "", `?room=${code}`); // so that a reload rejoins the room
    socket = new ReconnectingSocket(code, {
      getHandshake: () => ({ voter: tokenStorage.read() }),
      onMessage: handleMessage,
      onDisconnect: handleDisconnect,
    });
  }
  renderPage();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  joinRoom(codeInput.value);
});
codeInput.value = new URLSearchParams(location.search).get("room")?.slice(0, codeInput.maxLength) ?? "";
if (codeInput.value) joinRoom(codeInput.value);
