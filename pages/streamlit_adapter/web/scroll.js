// @ts-check
// Scrolls the result of a click into view: the feedback on an answer, the figure after Show me, or the next step's top.

/** @type {(selector: string) => HTMLElement | null} */
const findElement = (selector) => document.querySelector(selector);

function getRenderedStepKey() {
  const container = findElement("[class*='st-key-step-'], .st-key-recap, [class*='st-key-scene-lab']");
  return container?.className.match(/st-key-\S+/)?.[0];
}

/** @type {(string | undefined)[]} The last history entry and step. Streamlit remounts the component on each page. */
let previousView = [];

/** Return whether the history entry (see browser_history.js) or the rendered step has changed since the last call. */
function detectNavigation() {
  const view = [history.state?.entryId, getRenderedStepKey()].map((part, index) => part ?? previousView[index]);
  const hasChanged = previousView.some((part, index) => part !== undefined && part !== view[index]);
  previousView = view;
  return hasChanged;
}

export default function mountScrollManager() {
  let isAwaitingFeedback = false;

  function updateScroll() {
    if (detectNavigation()) {
      findElement("[data-testid=stMain]")?.scrollTo(0, 0);
      isAwaitingFeedback = false;
    }
    // Until the run has finished, the page may be too short to scroll that far.
    if (isAwaitingFeedback && findElement(".st-key-verdict") && findElement("[data-test-script-state=notRunning]")) {
      isAwaitingFeedback = false;
      requestAnimationFrame(() => findElement(".st-key-card")?.scrollIntoView({ block: "start" }));
    }
  }

  /** @param {MouseEvent} event */
  function handleClick({ target }) {
    if (!(target instanceof Element)) return;
    if (target.closest(".st-key-options button")) isAwaitingFeedback = true;
    if (!target.closest("[class*='st-key-show-me'] button")) return;
    findElement(".st-key-figure")?.scrollIntoView({ block: "nearest" });
    findElement(".st-key-picture")?.animate({ boxShadow: ["0 0 0 4px #8468ea", "0 0 0 4px transparent"] }, 900);
  }

  updateScroll(); // the new page may be complete before this mounts
  const observer = new MutationObserver(updateScroll);
  observer.observe(document.body, { childList: true, subtree: true, attributeFilter: ["data-test-script-state"] });
  addEventListener("click", handleClick);
  return () => {
    removeEventListener("click", handleClick);
    observer.disconnect();
  };
}
