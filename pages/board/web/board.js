// @ts-check
// The Streamlit component that displays a figure, a slider or warnings.
import { getSceneName } from "../../streamlit_adapter/web/streamlit_dom.js";
import { element } from "./dom.js";
import { getLiveClientClass } from "./live.js";
import { mountPicture, skeleton, unpack } from "./picture.js";
import { getScene } from "./scene.js";
import { mountSlider } from "./slider.js";
import { mountWarnings } from "./warnings.js";

/**
 * @typedef {object} Instance
 * @property {HTMLElement} root
 * @property {string} [dataKey] Identifies the latest data.
 * @property {import("./scene.js").Scene} [scene]
 * @property {(() => void) & Partial<FigureView>} [view] Redraws the content.
 * @property {import("./live.js").LiveClient} [liveClient]
 */

/** @type {WeakMap<ShadowRoot, Instance>} */
const instances = new WeakMap();

/** @param {Instance} instance */
function unmount(instance) {
  const { scene, view, liveClient } = instance;
  if (view) scene?.listeners.delete(view);
  view?.stop?.();
  if (liveClient) scene?.listeners.delete(liveClient.synchronize);
  liveClient?.disconnect();
  instance.liveClient = undefined;
}

/**
 * @param {Instance} instance
 * @param {import("./scene.js").Scene} scene
 * @param {FigureData | SliderSpec | FrameWarnings} spec
 */
function mountView(instance, scene, spec) {
  unmount(instance);
  instance.scene = scene;
  if ("rows" in spec) instance.view = mountPicture(instance.root, spec, scene);
  else if ("places" in spec) instance.view = mountSlider(instance.root, spec, scene);
  else instance.view = mountWarnings(instance.root, spec, scene);
  scene.listeners.add(instance.view);
}

/**
 * Keep a figure with a drawing or an input up to date over the live socket.
 * @param {Instance} instance
 * @param {FigureData} figure
 */
function attachLiveClient(instance, figure) {
  const Client = getLiveClientClass(figure);
  if (!Client || !instance.scene) return;
  instance.liveClient ??= new Client(instance.scene, figure, (nextFigure) => {
    instance.view?.replace?.(nextFigure);
    instance.view?.();
  });
  instance.scene.listeners.add(instance.liveClient.synchronize);
  instance.liveClient.setPageFigure(figure);
}

/**
 * Streamlit calls this again whenever the data or the theme changes.
 * @param {Mounting<Uint8Array | SliderSpec | FrameWarnings> & { parentElement: ShadowRoot }} mounting
 */
export default async function ({ data, parentElement }) {
  /** @type {Instance} */
  const instance = instances.get(parentElement) ?? { root: parentElement.appendChild(element("div")) };
  instances.set(parentElement, instance);
  const cleanUp = () => unmount(instance);
  const isFigure = data instanceof Uint8Array;
  const dataKey = isFigure ? `${data.length} ${data.subarray(-4)}` : JSON.stringify(data); // zlib ends with a checksum
  if (dataKey !== instance.dataKey) {
    instance.dataKey = dataKey;
    const spec = isFigure ? await unpack(data) : data;
    const isSuperseded = dataKey !== instance.dataKey || !parentElement.host.isConnected;
    if (isSuperseded) return cleanUp;
    if (isFigure && instance.view?.skeleton === skeleton(spec)) instance.view.replace?.(spec);
    else mountView(instance, getScene(getSceneName(parentElement.host)), spec);
    if (isFigure) attachLiveClient(instance, spec);
  }
  (instance.view?.restyle ?? instance.view)?.();
  return cleanUp;
}
