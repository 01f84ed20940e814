// @ts-check
// Runs before any other script. Its syntax is ES5, so that an unsupported browser can still show the message.
(function () {
  var MINIMUM_VERSIONS = "Safari 17 (iOS 17), Chrome and Edge 112, and Firefox 121";

  /** These two features set the minimum: Streamlit's regular expressions, and the selectors in our style sheets. */
  function isSupported() {
    return "unicodeSets" in RegExp.prototype && CSS.supports("selector(:has(a))");
  }

  /** Streamlit calls Iterator.prototype.toArray as it loads. It is native from Safari 18.4, Chrome 122 and Firefox 131. */
  function installPolyfill() {
    var iteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf([].keys()));
    if (iteratorPrototype.toArray) return;
    /** @this {Iterable<unknown>} */
    function toArray() {
      return Array.from(this);
    }
    Object.defineProperty(iteratorPrototype, "toArray", { value: toArray, writable: true, configurable: true });
  }

  function showMessage() {
    if (!document.body || document.getElementById("unsupported-browser")) return;
    var message = document.createElement("p");
    message.id = "unsupported-browser";
    message.setAttribute("role", "alert");
    message.style.cssText = "max-width: 36em; margin: 2em auto; padding: 0 1em; font: 1.2rem/1.5 sans-serif";
    message.textContent =
      "This browser is too old for kNN Lab. Update it, or use another. The oldest that work are " +
      MINIMUM_VERSIONS +
      ".";
    document.body.insertBefore(message, document.body.firstChild);
  }

  if (isSupported()) {
    installPolyfill();
    return;
  }
  // The book and the voting page need less than Streamlit does, so they show the message only if a script fails.
  addEventListener("error", showMessage);
  addEventListener("DOMContentLoaded", function () {
    var streamlitRoot = document.getElementById("root");
    if (!streamlitRoot) return;
    streamlitRoot.style.display = "none";
    showMessage();
  });
})();
