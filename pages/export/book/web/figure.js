// @ts-check
// One figure of the book: a board, its controls, and a precomputed variant for each combination of options.
import { element } from "../../../board/web/dom.js";
import { mountPicture, skeleton, unpack } from "../../../board/web/picture.js";
import { Scene } from "../../../board/web/scene.js";
import { mountSlider } from "../../../board/web/slider.js";
import { parseFrame, parsePoint, serializeFrames, serializePoint } from "../../../board/web/url_codec.js";

/**
 * @typedef {object} FigureSpec The result of `BookFigure.serialize_spec` in figures.py.
 * @property {string} stepId
 * @property {string} name The stem of its file names.
 * @property {SliderSpec | null} slider
 * @property {Handle[]} handles
 * @property {Record<string, string[]>} options The values of each setting that selects a variant.
 * @property {SceneValues} defaults
 * @property {Record<string, SceneValues | null>} examples What each answer or "Show me" button sets.
 * @property {SceneValues | null} actionValues What the action button sets.
 */

/** The data that book.js and the scripts in pictures/ define. */
const globals = /** @type {{ knnBoardStyle: string, knnFigures: Record<string, Record<string, string>> }} */ (
  /** @type {unknown} */ (globalThis)
);
const LOAD_ERROR_MESSAGE =
  "This picture could not be drawn. Part of the book may be missing, or this browser may be too old.";

/**
 * Attach a shadow root with the board's style sheet to `host`, and return an empty element inside it.
 * @param {Element} host
 * @returns {HTMLElement}
 */
function createBoardRoot(host) {
  const root = element("div");
  host.attachShadow({ mode: "open" }).append(element("style", "", globals.knnBoardStyle), root);
  return root;
}

/** @param {string} src */
function loadScript(src) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}

export class Figure {
  scene = new Scene();
  /** @type {Map<string, FigureData>} By the values of the options, joined with spaces. */
  #variants = new Map();
  /** @type {FigureData | undefined} */
  #displayedVariant;
  /** @type {FigureView | undefined} */
  #view;
  #root;
  #optionButtons;
  #onChange;

  /**
   * @param {HTMLElement} node The <figure> element.
   * @param {() => void} onChange Called after each completed change of a setting.
   */
  constructor(node, onChange) {
    /** @type {FigureSpec} */
    this.spec = JSON.parse(node.dataset.spec ?? "");
    this.node = node;
    this.#onChange = onChange;
    this.#root = createBoardRoot(node.querySelectorAll(".host")[0]);
    this.#optionButtons = [...node.querySelectorAll("button")].filter((button) => button.matches(".switch button"));

    const { scene, spec } = this;
    scene.values = { ...spec.defaults };
    scene.sliderName = spec.slider?.name ?? "";
    scene.prepared = true;
    scene.sendMove = () => {
      scene.hasUnconfirmedMove = false;
      this.setValues(null);
    };
    if (spec.slider) {
      const sliderRoot = createBoardRoot(node.querySelectorAll(".slider-host")[0]);
      scene.listeners.add(mountSlider(sliderRoot, spec.slider, scene));
    }
    for (const button of this.#optionButtons) button.onclick = () => this.setValues({ [button.name]: button.value });
    node.querySelector(".prepared")?.addEventListener("click", () => this.setValues(spec.actionValues));
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#view?.restyle());
  }

  get values() {
    return this.scene.values ?? {};
  }

  /** @param {SceneValues | null} changes */
  setValues(changes) {
    this.scene.values = { ...this.values, ...changes };
    this.render();
    this.#onChange();
  }

  /** @param {SceneValues} values */
  #getVariant(values) {
    const optionValues = Object.keys(this.spec.options).map((name) => values[name]);
    return this.#variants.get(optionValues.join(" "));
  }

  async loadVariants() {
    try {
      await loadScript(`${document.body.dataset.root}pictures/${this.spec.name}.js`);
      for (const [key, base64] of Object.entries(globals.knnFigures[this.spec.name])) {
        const variant = await unpack(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
        this.#variants.set(key, variant);
        if (variant === this.#getVariant(this.values)) this.render();
      }
    } catch {
      this.#root.replaceChildren(Object.assign(element("p", "", LOAD_ERROR_MESSAGE), { role: "alert" }));
    }
  }

  render() {
    for (const button of this.#optionButtons) button.ariaPressed = String(this.values[button.name] === button.value);
    const variant = this.#getVariant(this.values);
    if (variant && variant !== this.#displayedVariant) this.#displayVariant(variant);
    this.scene.changed();
  }

  /** @param {FigureData} variant */
  #displayVariant(variant) {
    this.#displayedVariant = variant;
    if (this.#view && this.#view.skeleton !== skeleton(variant)) {
      this.#view.stop();
      this.scene.listeners.delete(this.#view);
      this.#view = undefined;
    }
    if (this.#view) this.#view.replace(variant);
    else this.#view = mountPicture(this.#root, variant, this.scene);
    this.scene.listeners.add(this.#view);
    this.#view.restyle();
  }

  /**
   * Draw a static copy in `container`. It draws synchronously, because printing does not wait for an animation frame.
   * @param {Element} container
   * @param {SceneValues} values
   * @param {boolean} isRevealed
   */
  renderForPrint(container, values, isRevealed) {
    const variant = this.#getVariant(values);
    if (!variant) return;
    const settingLabels = this.#optionButtons
      .filter(({ name, value }) => values[name] === value)
      .map((button) => `${button.parentElement?.ariaLabel}: ${button.textContent}`);
    const { slider } = this.spec;
    if (slider) settingLabels.unshift(`${slider.label}: ${slider.texts[values[slider.name]]}`);
    const host = element("div", "printed");
    container.replaceChildren(host, element("p", "footnote", settingLabels.join(" · ")));
    const { sliderName } = this.scene;
    const scene = Object.assign(new Scene(), { values, sliderName, revealed: isRevealed, presenting: true });
    const view = mountPicture(createBoardRoot(host), variant, scene);
    view.paint();
    view.stop();
  }

  /** Return the current values as URL parameters, in the app's format. */
  serializeValues() {
    const { slider, handles, options, defaults } = this.spec;
    const query = new URLSearchParams();
    for (const name of Object.keys(defaults)) {
      const value = this.values[name];
      if (name === slider?.name) query.set(name, serializeFrames(slider, value));
      else if (handles.some((handle) => handle.name === name)) query.set(name, serializePoint(value));
      else if (name in options && value) query.set(name, value);
    }
    return query;
  }

  /**
   * Return the values of the parameters in `query` that are valid for this figure.
   * @param {URLSearchParams} query
   * @returns {SceneValues}
   */
  parseValues(query) {
    const { slider, handles, options } = this.spec;
    /** @type {SceneValues} */
    const values = {};
    if (slider) values[slider.name] = parseFrame(slider, query.get(slider.name) ?? "");
    for (const handle of handles) values[handle.name] = parsePoint(handle, query.get(handle.name) ?? "");
    for (const [name, ids] of Object.entries(options)) values[name] = ids.find((id) => id === query.get(name)) ?? null;
    return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null));
  }
}
