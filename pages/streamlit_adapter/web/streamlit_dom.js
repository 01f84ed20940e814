// @ts-check
// Queries of Streamlit's DOM. A container or widget with `key="name"` in Python has the class `st-key-name`.
const CONNECTION_STATE_ATTRIBUTE = "data-test-connection-state";

export function isConnected() {
  return Boolean(document.querySelector(`[${CONNECTION_STATE_ATTRIBUTE}=CONNECTED]`));
}

/**
 * Call `listener` whenever the state of Streamlit's WebSocket changes.
 * @param {() => void} listener
 */
export function observeConnection(listener) {
  const app = document.querySelector(`[${CONNECTION_STATE_ATTRIBUTE}]`);
  if (app) new MutationObserver(listener).observe(app, { attributeFilter: [CONNECTION_STATE_ATTRIBUTE] });
}

/**
 * Return the `st.download_button` that contains `element`, or null.
 * @param {Element} element
 */
export function findDownloadButton(element) {
  return element.closest("[data-testid=stDownloadButton] button");
}

/**
 * Return the scene name in the key, `<part>-of-<scene>`, of the component that contains `element`.
 * @param {Element} element
 */
export function getSceneName(element) {
  return element.closest("[class*='-of-']")?.className.match(/st-key-\w+-of-(\S+)/)?.[1] ?? "";
}

/** Return the page's title, the heading of its step or question, and whether it shows a lesson's recap. */
export function getHeadings() {
  return {
    page: document.querySelector(".st-key-heading h1")?.textContent,
    heading: document.querySelector("[class*='st-key-step-'] h2, .st-key-scene-practice h2")?.textContent,
    isRecap: Boolean(document.querySelector(".st-key-recap")),
  };
}

/** Click the button that reveals a slide's answer, if the page has one. */
export function clickRevealButton() {
  document.querySelector(".st-key-answer-skip button")?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
}
