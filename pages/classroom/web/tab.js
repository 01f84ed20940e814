// @ts-check
// The identity of this browser tab, which a reload keeps and a duplicate of the tab does not get.
// A duplicate copies sessionStorage, so the identity is stored only between one page's unload and the next one's load.
import { generateToken } from "./helpers.js";
import { JsonStorage } from "./storage.js";

const MAX_PAGE_IDS = 20;
const storage = new JsonStorage("sessionStorage", "knn-lab.tab");

/** `id` names the channel to the notes window. `pageIds` has an ID for each recent page load, the current one last. */
export const tab = { id: generateToken(8), pageIds: /** @type {string[]} */ ([]) };

function restoreIdentity() {
  const stored = storage.read();
  storage.write(null);
  if (Array.isArray(stored?.pageIds)) Object.assign(tab, stored);
  tab.pageIds = [...tab.pageIds, generateToken(16)].slice(-MAX_PAGE_IDS);
}

restoreIdentity();
addEventListener("pageshow", ({ persisted }) => persisted && restoreIdentity());
addEventListener("pagehide", () => storage.write(tab));
