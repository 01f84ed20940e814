// @ts-check
// The button that appends the current scene to the current deck.
import { getHeadings } from "../../streamlit_adapter/web/streamlit_dom.js";
import { DeckError, getErrorMessage, MAX_LENGTHS, MAX_SCENES } from "./deck.js";
import { getOrCreateCurrentDeck, updateLibrary } from "./deck_store.js";
import { createButton, element } from "./helpers.js";
import { getCurrentRoute } from "./routes.js";

const TOAST_DURATION_MS = 5000;

function getSceneTitle() {
  const { page, heading, isRecap } = getHeadings();
  if (isRecap) return `${page}: what to take away`;
  return page === "Practice" ? `Practice: ${heading}` : (heading ?? page ?? "");
}

/** Append the current scene unless it is already last, and return a status message. */
function addCurrentScene() {
  const route = getCurrentRoute();
  let message = "";
  try {
    updateLibrary((library) => {
      const { title, items } = getOrCreateCurrentDeck(library);
      if (items.at(-1)?.scene !== route) {
        if (items.length >= MAX_SCENES)
          throw new DeckError(`“${title}” has ${MAX_SCENES} scenes, which is the limit. Start another deck in Teach.`);
        items.push({ scene: route, title: getSceneTitle().slice(0, MAX_LENGTHS.title), note: "" });
      }
      message = `This is now scene ${items.length} of “${title}”. In Teach you can order the scenes, write notes and present them.`;
    });
  } catch (error) {
    return getErrorMessage(error);
  }
  return message;
}

/** @param {Mounting<null>} component */
export default function mountAddButton({ parentElement }) {
  if (parentElement.querySelector("button")) return;
  const toast = Object.assign(element("p", "toast"), { role: "status" });
  let timer = 0;
  function handleClick() {
    toast.textContent = addCurrentScene();
    clearTimeout(timer);
    timer = setTimeout(() => (toast.textContent = ""), TOAST_DURATION_MS);
  }
  parentElement.append(element("div", "classroom", createButton("+ Add to deck", handleClick, "quiet"), toast));
}
