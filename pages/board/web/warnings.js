// @ts-check
// Displays the warnings for the slider's current frame.
import { element } from "./dom.js";

/**
 * Return a function that updates the warnings.
 * @param {Element} root
 * @param {FrameWarnings} warnings
 * @param {import("./scene.js").Scene} scene
 */
export function mountWarnings(root, warnings, scene) {
  const alert = Object.assign(element("div", "remarks"), { role: "alert" });
  root.replaceChildren(alert);
  return () => {
    const messages = (scene.values && warnings.at_each_frame[scene.frame]) ?? [];
    if (alert.textContent === messages.join("")) return; // a screen reader would announce them again
    alert.replaceChildren(...messages.map((message) => element("p", "", message)));
  };
}
