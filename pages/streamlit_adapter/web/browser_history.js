// @ts-check
// Gives the browser one history entry for each step. Streamlit would add one for every change of a setting, and may
// record a new page's parameters under the old page's path. ui/url_state.py is the server's side.
const MARKER_PARAMETER = "_"; // holds the page's path, in each URL that the server writes
const POINT_COUNT_PARAMETER = "drawn"; // comes first, so that a truncated URL still has its number of points
const URL_CHANGE_EVENT = "knn-lab.link"; // dispatched by board/web/url_sync.js
const CONNECTION_STATE_ATTRIBUTE = "data-test-connection-state";

/**
 * Return the identity of `url`'s history entry: a lesson's step, a practice question, a lab stage or a deck's scene.
 * @param {URL} url
 */
function getEntryId({ pathname, searchParams }) {
  const names = ["step", "table", "stage", "deck"];
  if (searchParams.has("question")) names.push("question", "seed");
  return [pathname, ...names.map((name) => searchParams.get(name))].join(" ");
}

/**
 * Call `writeHistory`, ignoring Safari's rate limit on history changes. The next change writes the whole URL.
 * @param {() => void} writeHistory
 */
function ignoreRateLimit(writeHistory) {
  try {
    writeHistory();
  } catch {
    // SecurityError
  }
}

function patchHistory() {
  const pushState = history.pushState.bind(history);
  const replaceState = history.replaceState.bind(history);
  let isTraversing = false; // Back or Forward was pressed, and the server has not responded yet
  /** @type {{ entryId: string, changes: Record<string, string | null> } | null} Moves not yet sent to the server. */
  let pending = null;

  /** @param {URL} url */
  function getPendingChanges(url) {
    return pending?.entryId === getEntryId(url) ? pending.changes : {};
  }

  /** @param {URL} url Modified in place. */
  function applyPendingChanges(url) {
    for (const [name, text] of Object.entries(getPendingChanges(url))) {
      if (text === null) {
        url.searchParams.delete(name);
      } else if (name === POINT_COUNT_PARAMETER && !url.searchParams.has(name)) {
        url.search = `${name}=${text}&${url.searchParams}`;
      } else {
        url.searchParams.set(name, text);
      }
    }
  }

  addEventListener("popstate", () => {
    isTraversing = true;
    pending = null;
  });
  for (const type of ["pointerdown", "keydown", "click"]) addEventListener(type, () => (isTraversing = false), true);

  addEventListener(URL_CHANGE_EVENT, (event) => {
    const changes = /** @type {CustomEvent} */ (event).detail;
    const url = new URL(location.href);
    pending = changes && { entryId: getEntryId(url), changes: { ...getPendingChanges(url), ...changes } };
    applyPendingChanges(url);
    if (url.href !== location.href) ignoreRateLimit(() => replaceState(history.state, "", url));
  });

  history.pushState = history.replaceState = (_state, _title, requestedUrl) => {
    const parameters = new URL(requestedUrl ?? "", location.href).searchParams;
    const pagePath = parameters.get(MARKER_PARAMETER);
    if (!pagePath?.startsWith("/")) return;
    parameters.delete(MARKER_PARAMETER);
    const url = new URL(`.${pagePath}`, location.href);
    url.search = String(parameters);
    applyPendingChanges(url);
    const currentId = history.state?.entryId;
    const entryId = getEntryId(url);
    if (currentId === undefined || currentId === entryId) {
      isTraversing = false;
      const hasChanged = currentId === undefined || url.href !== location.href;
      if (hasChanged) ignoreRateLimit(() => replaceState({ entryId }, "", url));
    } else if (!isTraversing) {
      ignoreRateLimit(() => pushState({ entryId }, "", url));
    }
  };
}

// This script runs twice: from index.html, and as a component.
if (!Object.hasOwn(history, "pushState")) patchHistory();

/**
 * Rerun the page after a reconnection, because a restarted server knows none of its widgets until then.
 * @param {Mounting<null>} mounting
 */
export default function rerunOnReconnect({ setTriggerValue }) {
  const app = document.querySelector(`[${CONNECTION_STATE_ATTRIBUTE}]`);
  const observer = new MutationObserver(() => {
    if (app?.getAttribute(CONNECTION_STATE_ATTRIBUTE) === "CONNECTED") setTriggerValue("reconnected", true);
  });
  if (app) observer.observe(app, { attributeFilter: [CONNECTION_STATE_ATTRIBUTE] });
  return () => observer.disconnect();
}
