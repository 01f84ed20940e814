// @ts-check
// Stores the user's progress in localStorage. docs/stored-formats.md describes the format.
const STORAGE_KEY = "knn-lab.progress";
export const PROGRESS_CHANGE_EVENT = STORAGE_KEY; // for this tab; other tabs get a "storage" event
const URL_CHANGE_EVENT = "knn-lab.link"; // dispatched by board/web/url_sync.js
const FORMAT_VERSION = 2;
const MAX_SPENT_COUNT = 200;
const MAX_FILE_BYTES = 2 ** 20;

/**
 * @typedef {object} Progress
 * @property {number} version
 * @property {string[]} steps
 * @property {string[]} solved
 * @property {string[]} spent
 * @property {string[]} looks
 * @property {string} last
 */

/** @type {Progress | null} Replaces the storage, until the tab closes, when that cannot be written. */
let unsavedProgress = null;

/**
 * Merge the valid entries of `records`, in order. A record may be of any version so far, or not a record at all.
 * @param {any[]} records
 * @returns {Progress}
 */
function mergeProgress(...records) {
  /** @param {unknown} value */
  const isValidEntry = (value) => typeof value === "string" && value !== "";
  /** @type {(field: string) => string[]} */
  const mergeField = (field) => [...new Set(records.flatMap((record) => record?.[field]).filter(isValidEntry))];
  return {
    version: FORMAT_VERSION,
    steps: mergeField("steps"),
    solved: mergeField("solved"),
    spent: mergeField("spent").slice(-MAX_SPENT_COUNT),
    looks: mergeField("looks"),
    last: records.map((record) => record?.last).findLast(isValidEntry) ?? "",
  };
}

/**
 * Return the value of `text`, or null if it is not valid JSON.
 * @param {string} text
 */
function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/**
 * Extract the intact entries from a record whose JSON is truncated or corrupt.
 * @param {string} text
 */
function recoverRecord(text) {
  /** @type {Record<string, unknown>} */
  const record = {};
  for (const [, field, scalar] of text.matchAll(/"(version|last)"\s*:\s*(\d+|"[^"]*")/g)) {
    record[field] = parseJson(scalar);
  }
  for (const [, field, list] of text.matchAll(/"(\w+)"\s*:\s*\[([^[\]]*)/g)) {
    record[field] = Array.from(list.matchAll(/(?:^|,)\s*("[^"]*")(?=\s*(?:,|$))/g), (match) => parseJson(match[1]));
  }
  return record;
}

function readStoredRecord() {
  try {
    const text = localStorage.getItem(STORAGE_KEY) ?? "{}";
    return parseJson(text) ?? recoverRecord(text);
  } catch {
    return null; // storage is blocked
  }
}

export function readProgress() {
  return unsavedProgress ?? mergeProgress(readStoredRecord());
}

/** @param {Progress | null} progress Null clears the storage. */
export function writeProgress(progress) {
  try {
    if (progress && readStoredRecord()?.version > FORMAT_VERSION) {
      throw new RangeError(`The stored progress is newer than version ${FORMAT_VERSION}, and must not be overwritten.`);
    }
    if (progress) localStorage.setItem(STORAGE_KEY, JSON.stringify(progress));
    else localStorage.removeItem(STORAGE_KEY);
    unsavedProgress = null;
  } catch {
    unsavedProgress = progress ?? mergeProgress();
  }
  dispatchEvent(new Event(PROGRESS_CHANGE_EVENT));
}

/** @param {Partial<Progress>} fields */
export function addProgress(fields) {
  const current = readProgress();
  const merged = mergeProgress(current, fields);
  if (JSON.stringify(current) !== JSON.stringify(merged)) writeProgress(merged);
}

/** @param {File} file @returns {Promise<string>} The status message. */
async function importFile(file) {
  const record = file.size <= MAX_FILE_BYTES ? parseJson(await file.text()) : null;
  if (record?.version > FORMAT_VERSION) {
    return "That file comes from a later release of kNN Lab, so it cannot be opened here. Your progress is unchanged.";
  }
  if (!(record?.version >= 1 && Array.isArray(record.steps))) {
    return "That is not a progress file from kNN Lab. Your progress is unchanged.";
  }
  addProgress(record);
  return "The progress in that file has been added to what this browser held.";
}

function downloadFile() {
  const href = `data:application/json,${encodeURIComponent(JSON.stringify(readProgress()))}`;
  Object.assign(document.createElement("a"), { href, download: "knn-lab-progress.json" }).click();
}

/** @param {ParentNode} root Holds the save and open buttons, a file input and a status paragraph. */
export function bindFileButtons(root) {
  const [saveButton, openButton] = root.querySelectorAll("button");
  const [fileInput] = root.querySelectorAll("input");
  const [status] = root.querySelectorAll("p");
  saveButton.onclick = downloadFile;
  openButton.onclick = () => fileInput.click();
  fileInput.onchange = async () => {
    if (fileInput.files?.length) status.textContent = await importFile(fileInput.files[0]);
    fileInput.value = "";
  };
}

/**
 * Send the progress to Python whenever it differs from the last report.
 * @param {Mounting<{ last_report: string }>} mounting
 * @param {AbortSignal} signal
 */
function reportChanges({ data, setStateValue }, signal) {
  let lastReport = data.last_report;
  function sendReport() {
    const report = JSON.stringify({ ...readProgress(), saved: !unsavedProgress });
    if (report === lastReport || document.hidden) return;
    lastReport = report;
    setStateValue("report", report);
  }
  for (const type of [PROGRESS_CHANGE_EVENT, "storage", "visibilitychange"]) {
    addEventListener(type, sendReport, { signal });
  }
  sendReport();
}

/**
 * Add Python's fields, and keep `last` in step with the URL, because a drag does not reach the server.
 * @param {{ more: Partial<Progress>, last_if_done: string[] }} data
 * @param {AbortSignal} signal
 */
function addAndTrackRoute({ more: fields, last_if_done: [stepId, routeIfDone] }, signal) {
  const isStepDone = mergeProgress(readProgress(), fields).steps.includes(stepId);
  const route = isStepDone ? routeIfDone : (fields.last ?? "");
  addProgress({ ...fields, last: route });
  const [path, query] = route.split("?");
  /** @param {Event} event */
  function updateRoute(event) {
    const changes = /** @type {CustomEvent} */ (event).detail;
    if (!changes) return;
    const parameters = { ...Object.fromEntries(new URLSearchParams(query)), ...changes };
    addProgress({ last: `${path}?${new URLSearchParams(parameters)}` });
  }
  if (path) addEventListener(URL_CHANGE_EVENT, updateRoute, { signal });
}

/**
 * Show step_view.css's tick on the finished steps. It uses a style sheet because Streamlit replaces the buttons.
 * @param {{ step_ids: string[], selector: string }} data The steps in the bar's order, and their buttons' selector.
 * @param {AbortSignal} signal
 */
function markFinishedSteps({ step_ids: stepIds, selector }, signal) {
  const style = document.head.appendChild(document.createElement("style"));
  function updateStyle() {
    const finishedIds = readProgress().steps;
    const rules = stepIds.flatMap((stepId, index) =>
      finishedIds.includes(stepId) ? [`${selector}:nth-of-type(${index + 1}) { --tick-display: grid; }`] : [],
    );
    style.textContent = rules.join("\n");
  }
  for (const type of [PROGRESS_CHANGE_EVENT, "storage"]) addEventListener(type, updateStyle, { signal });
  signal.onabort = () => style.remove();
  updateStyle();
}

/** @type {Record<string, AbortController | undefined>} By action. Streamlit mounts again without cleaning up first. */
const controllers = {};

/** @param {Mounting<any>} mounting */
export default function mountProgressStore(mounting) {
  const { data, parentElement } = mounting;
  controllers[data.action]?.abort();
  const controller = new AbortController();
  controllers[data.action] = controller;
  if (data.action === "report") reportChanges(mounting, controller.signal);
  if (data.action === "add") addAndTrackRoute(data, controller.signal);
  if (data.action === "mark") markFinishedSteps(data, controller.signal);
  if (data.action === "clear") writeProgress(null);
  if (data.action === "file") bindFileButtons(parentElement);
  return () => controller.abort();
}
