// @ts-check
// One step of the book: its question and its figure, whose state is saved in the history entry.
import mountCopyButton from "../../../ui/clipboard.js";
import { addProgress, readProgress } from "../../../ui/progress_store.js";
import { Figure } from "./figure.js";

/** @type {(root: ParentNode, selector: string) => HTMLButtonElement[]} Typed as buttons, which most results are. */
export const queryAll = (root, selector) => /** @type {HTMLButtonElement[]} */ ([...root.querySelectorAll(selector)]);

export class Step {
  answer = "";

  /** @param {HTMLElement} node A <figure> element. It may stand alone, without a question. */
  constructor(node) {
    this.figure = new Figure(node, () => {
      this.#markCurrentExamples();
      this.#saveState();
    });
    this.section = node.closest("section") ?? node;
    this.card = queryAll(this.section, ".card").at(0);
    const { defaults } = this.figure.spec;
    const optionButtons = queryAll(this.section, ".options button");

    const { answer, values } = this.#getInitialState();
    this.figure.scene.values = { ...defaults, ...values };
    this.#setAnswer(optionButtons.find(({ value }) => value === answer)?.value ?? "");
    this.#markCurrentExamples();

    for (const button of optionButtons) button.onclick = () => this.#submitAnswer(button.value);
    for (const button of queryAll(this.section, ".show")) button.onclick = () => this.#showExample(button.value);
    for (const button of queryAll(node, ".share")) button.onclick = () => this.#openShareDialog();
    queryAll(node, ".reset")[0].onclick = () => {
      this.#setAnswer("");
      this.figure.setValues({ ...defaults, traced: null });
    };
  }

  /**
   * Return the state from the history entry, or else from the URL, or else from the stored progress.
   * @returns {{ answer?: string | null, values?: SceneValues | null }}
   */
  #getInitialState() {
    const { name, stepId, examples } = this.figure.spec;
    if (history.state?.[name]) return history.state[name];
    const query = new URLSearchParams(location.search);
    if (!this.card || query.get("step") === this.section.id)
      return { answer: query.get("answer"), values: this.figure.parseValues(query) };
    return readProgress().steps.includes(stepId) ? { answer: "skip", values: examples.skip } : {};
  }

  /** The history entry survives a reload and a visit to another page. */
  #saveState() {
    const state = { answer: this.answer, values: this.figure.values };
    try {
      history.replaceState({ ...history.state, [this.figure.spec.name]: state }, "");
    } catch {
      // Safari limits the rate of replaceState. The next call saves the whole state.
    }
  }

  /** @param {string} answer An option's ID, "skip", or "" to ask the question again. */
  #setAnswer(answer) {
    this.answer = answer;
    this.figure.scene.revealed = Boolean(answer) || !this.card;
    for (const node of queryAll(this.section, "[data-after]"))
      node.hidden = !answer || !["any", answer].includes(node.dataset.after ?? "");
    for (const node of queryAll(this.section, ".options")) node.hidden = Boolean(answer);
    this.figure.render();
  }

  /** @param {string} answer */
  #submitAnswer(answer) {
    this.#setAnswer(answer);
    this.figure.setValues(this.figure.spec.examples[answer]);
    addProgress({ steps: [this.figure.spec.stepId], last: `${this.section.dataset.lesson}/${this.section.id}` });
    this.card?.focus({ preventScroll: true });
    // Scroll the feedback into view, but not so far that the figure beside it leaves the viewport.
    const cardTop = this.card?.getBoundingClientRect().top ?? 0;
    const overflowHeight = this.section.getBoundingClientRect().bottom - innerHeight;
    scrollBy(0, Math.min(cardTop - 16, Math.max(overflowHeight, cardTop - innerHeight / 3)));
  }

  /** @param {string} exampleName */
  #showExample(exampleName) {
    this.figure.setValues(this.figure.spec.examples[exampleName]);
    this.figure.node.scrollIntoView({ block: "nearest" });
    const [boardArea] = queryAll(this.figure.node, ".picture");
    boardArea.animate({ boxShadow: ["0 0 0 4px #8468ea", "0 0 0 4px transparent"] }, 900);
  }

  /** Mark each button whose example is displayed. It stays visible only on a phone, where it scrolls to the figure. */
  #markCurrentExamples() {
    const { spec, values } = this.figure;
    for (const button of queryAll(this.section, ".show")) {
      const example = Object.entries(spec.examples[button.value] ?? {});
      const isCurrent = example.every(([name, value]) => String(value) === String(values[name]));
      button.classList.toggle("current", isCurrent);
    }
  }

  #openShareDialog() {
    const query = this.figure.serializeValues();
    const answerParameter = this.answer && `&answer=${this.answer}`;
    const stepUrl = new URL(`?step=${this.section.id}&${query}${answerParameter}#${this.section.id}`, location.href);
    const iframe = Object.assign(document.createElement("iframe"), {
      src: new URL(`figures/${this.figure.spec.name}.html?${query}`, location.href).href,
      title: "A kNN Lab figure",
      width: "100%",
      height: "640",
    });
    iframe.style.border = "0";
    const copyItems = [
      { label: "Copy the link", text: stepUrl.href },
      { label: "Copy the snippet", text: iframe.outerHTML },
    ];
    const [dialog] = document.querySelectorAll("dialog");
    for (const [index, parentElement] of queryAll(dialog, ".copy").entries()) {
      queryAll(parentElement, "pre")[0].textContent = copyItems[index].text;
      mountCopyButton({ data: copyItems[index], parentElement });
    }
    queryAll(dialog, ".local-only")[0].hidden = location.protocol !== "file:";
    dialog.showModal();
  }
}
