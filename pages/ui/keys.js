// What the keyboard needs and Streamlit lacks: a clicker's keys, and focus that follows an answer.
const CLICKER = { PageDown: "next", PageUp: "back", b: "answer-skip", ".": "answer-skip" }; // its blank-screen button reveals

export default function ({ data }) {
  function press(event) {
    const button = data.presenting && !event.ctrlKey && !event.metaKey && CLICKER[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const typing = event.key.length === 1 && event.composedPath()[0].matches?.("input[type=text], textarea");
    if (!button || typing || document.querySelector("[role=dialog][aria-modal=true]")) return;
    event.preventDefault(); // or a focused slider would take the key
    event.stopPropagation();
    if (event.repeat) return;
    // In a deck or a vote, lectern.js takes it.
    if (dispatchEvent(new CustomEvent("knn-lab.clicker", { detail: button, cancelable: true }))) document.querySelector(`.st-key-${button} button`)?.click();
  }

  // The option that had the focus is about to go, and the reply that takes its place should be read next.
  function answered({ target }) {
    const card = target.closest?.(".st-key-options button")?.closest(".st-key-card");
    if (card) Object.assign(card, { tabIndex: -1, ariaLive: "polite" }).focus({ preventScroll: true });
  }

  globalThis.knnKeys?.abort();
  const { signal } = (globalThis.knnKeys = new AbortController());
  addEventListener("keydown", press, { capture: true, signal });
  addEventListener("click", answered, { signal });
}
