// @ts-check
// Streamlit takes a component's script as one string. This one delegates to an ES module, whose URL assets.py fills in.
const ERROR_MESSAGE =
  "This picture could not be drawn. Reload the page. If that does not help, the browser may be too old.";

/** @param {Mounting<unknown>} mounting */
export default async function mountModule(mounting) {
  try {
    const module = await import(new URL("MODULE", document.baseURI).href);
    return await module.default(mounting);
  } catch (error) {
    console.error(error); // if it were rethrown, Streamlit would show the stack to the user
    const isFigure = mounting.data instanceof Uint8Array;
    if (isFigure) {
      const message = Object.assign(document.createElement("p"), { role: "alert", textContent: ERROR_MESSAGE });
      mounting.parentElement.replaceChildren(message);
    }
  }
}
