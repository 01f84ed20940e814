// @ts-check
// A button that copies a text to the clipboard, also over plain HTTP.

/**
 * Copy `text`, and return whether that succeeded.
 * @param {string} text
 * @param {HTMLElement} button
 */
async function copyText(text, button) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // The Clipboard API needs a secure context. The text area goes beside the button, because a dialog traps focus.
    const textArea = Object.assign(document.createElement("textarea"), {
      value: text,
      readOnly: true,
      style: "position: fixed; opacity: 0",
    });
    button.after(textArea);
    textArea.select();
    const isCopied = document.execCommand("copy");
    textArea.remove();
    button.focus();
    return isCopied;
  }
}

/** @param {Pick<Mounting<{ text: string, label: string }>, "data" | "parentElement">} mounting */
export default function mountCopyButton({ data, parentElement }) {
  const [button] = parentElement.querySelectorAll("button");
  const [status] = parentElement.querySelectorAll("p");
  button.textContent = data.label;
  status.textContent = "";
  button.onclick = async () => {
    const isCopied = await copyText(data.text, button);
    status.textContent = isCopied ? "Copied." : "This browser would not copy it. Select the text and copy it yourself.";
  };
}
