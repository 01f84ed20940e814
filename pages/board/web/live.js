// @ts-check
// Requests figures over a WebSocket while a drawing or an input changes. pages/server/live_socket.py answers.
import { unpack } from "./picture.js";

const RESPONSE_TIMEOUT_MS = 3000; // after this, moves are sent through Streamlit instead
const RECONNECT_DELAY_MS = 5000;

/** @type {(figure: FigureData) => PointEditor} Undefined or null for a figure without an editor. */
const getEditor = (figure) =>
  /** @type {PointEditor} */ (/** @type {PlanePanel} */ (figure.rows[0]?.panels[0])?.editor);
/** @type {(figure: FigureData) => unknown} The settings that only a rerun can change. */
const getFixedSettings = (figure) => getEditor(figure)?.settings ?? figure.entry?.choices;
/** @type {(a: unknown, b: unknown) => boolean} */
const isJsonEqual = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/**
 * The connection. It has at most one request in flight, so the server computes only the latest position.
 * A subclass decides what to request.
 */
export class LiveClient {
  /** @type {WebSocket | null} */
  socket = null;
  responseTimer = 0; // non-zero while a request is in flight
  failureTime = -Infinity;

  /**
   * @param {import("./scene.js").Scene} scene
   * @param {FigureData} pageFigure The latest figure that arrived through Streamlit.
   * @param {(figure: FigureData) => void} render
   */
  constructor(scene, pageFigure, render) {
    this.scene = scene;
    this.pageFigure = pageFigure;
    this.displayedFigure = pageFigure;
    this.render = render;
    scene.getLiveParameters = () => this.socket && this.getUrlParameters();
    this.connect();
  }

  /** @returns {UrlParameters} */
  getUrlParameters() {
    return {};
  }

  /** Request a figure if the displayed one is out of date. */
  updateFigure() {}

  /**
   * Return whether a response was computed for the page's current settings.
   * @param {FigureData} figure
   */
  matchesPageSettings(figure) {
    return isJsonEqual(getFixedSettings(figure), getFixedSettings(this.pageFigure));
  }

  /** @param {FigureData} figure */
  setDisplayedFigure(figure) {
    this.displayedFigure = figure;
  }

  /** @param {FigureData} figure A figure that has arrived through Streamlit and is already displayed. */
  setPageFigure(figure) {
    this.pageFigure = figure;
    this.setDisplayedFigure(figure);
    this.synchronize();
  }

  /** @param {FigureData} figure */
  displayFigure(figure) {
    this.setDisplayedFigure(figure);
    this.render(figure);
  }

  synchronize = () => {
    if (this.scene.values) this.updateFigure();
  };

  /**
   * Return false, without sending, if a request is in flight or the socket is not open.
   * @param {object} request
   */
  sendRequest(request) {
    if (this.responseTimer) return false;
    this.connect();
    if (this.socket?.readyState !== WebSocket.OPEN) return false;
    this.socket.send(JSON.stringify(request));
    this.responseTimer = setTimeout(() => this.fallBackToStreamlit(), RESPONSE_TIMEOUT_MS);
    return true;
  }

  connect() {
    if (this.socket || performance.now() < this.failureTime + RECONNECT_DELAY_MS) return;
    const socket = new WebSocket(new URL("live", document.baseURI).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onopen = this.synchronize;
    socket.onmessage = ({ data }) => this.handleResponse(data);
    socket.onclose = () => this.socket === socket && this.fallBackToStreamlit();
    this.socket = socket;
  }

  disconnect() {
    clearTimeout(this.responseTimer);
    this.responseTimer = 0;
    const { socket } = this;
    this.socket = null;
    socket?.close();
  }

  fallBackToStreamlit() {
    this.disconnect();
    this.failureTime = performance.now();
    const { scene } = this;
    if (scene.isMoveDeferred && !scene.isGestureActive && !scene.isUnmounted) scene.sendMove();
  }

  /** @param {ArrayBuffer} data */
  async handleResponse(data) {
    const figure = await unpack(new Uint8Array(data));
    clearTimeout(this.responseTimer);
    this.responseTimer = 0;
    if (!this.socket) return;
    if (this.matchesPageSettings(figure)) this.displayFigure(figure);
    // Releasing again writes the new figure's parameters to the address bar.
    if (this.scene.isMoveDeferred && !this.scene.isGestureActive) this.scene.release();
    this.synchronize();
  }
}

/** For the playground's points. During a drag it requests a coarse grid, and afterwards the exact one. */
class DrawingClient extends LiveClient {
  isDragging = false; // a request has been sent during this gesture, so it is more than a click
  isSliding = false; // k has changed since the points did, so every frame is needed

  get points() {
    return this.scene.values?.[getEditor(this.displayedFigure).name];
  }

  getUrlParameters() {
    const editor = getEditor(this.displayedFigure);
    return isJsonEqual(editor.shows, this.points) ? editor.in_link : {};
  }

  updateFigure() {
    const { scene, points, pageFigure } = this;
    if (scene.values?.board !== getEditor(this.displayedFigure).board) return;
    if (this.displayedFigure !== pageFigure && isJsonEqual(getEditor(pageFigure).shows, points))
      this.displayFigure(pageFigure);
    this.isDragging &&= scene.isGestureActive;

    const { shows: displayedPoints, rough: isCoarse, frame, settings } = getEditor(this.displayedFigure);
    const havePointsChanged = !isJsonEqual(displayedPoints, points);
    const hasFrameChanged = frame !== null && frame !== scene.frame;
    this.isSliding = !havePointsChanged && frame !== null && (hasFrameChanged || this.isSliding);
    if (!(havePointsChanged || this.isSliding || (isCoarse && !scene.isGestureActive))) return;

    const needsEveryFrame = this.isSliding && !hasFrameChanged; // the current frame is requested first
    const rough = havePointsChanged && this.isDragging;
    if (this.sendRequest({ settings, points, frame: needsEveryFrame ? null : scene.frame, rough }))
      this.isDragging = scene.isGestureActive;
  }
}

/** For a step's typed text or drawn digit. */
class InputClient extends LiveClient {
  requestedValue = "";
  displayedValue = ""; // as it was requested, before Python normalised it

  get control() {
    return /** @type {InputControl} */ (this.pageFigure.entry);
  }

  /** @param {FigureData} figure */
  setDisplayedFigure(figure) {
    super.setDisplayedFigure(figure);
    this.displayedValue = figure === this.pageFigure ? this.control.shows : this.requestedValue;
  }

  getUrlParameters() {
    return { [this.control.name]: this.scene.values?.[this.control.name] };
  }

  updateFigure() {
    const { name, step, choices, shows: pageValue } = this.control;
    const value = this.scene.values?.[name];
    if (value === this.displayedValue) return;
    if (value === pageValue) this.displayFigure(this.pageFigure);
    else if (this.sendRequest({ step, link: { ...choices, [name]: value } })) this.requestedValue = value;
  }
}

/** @param {FigureData} figure */
export function getLiveClientClass(figure) {
  if (getEditor(figure)) return DrawingClient;
  return figure.entry ? InputClient : null;
}
