// @ts-check
// A WebSocket to a room that reconnects automatically. The server is pages/server/poll_socket.py.

const RESPONSE_TIMEOUT_MS = 6000;
const INITIAL_RETRY_DELAY_MS = 500;
const MAX_RETRY_DELAY_MS = 4000;
const OUTAGE_FAILURE_COUNT = 60; // after this many consecutive failures, the delay is OUTAGE_RETRY_DELAY_MS
const OUTAGE_RETRY_DELAY_MS = 30_000;

/**
 * @typedef {object} SocketHandlers
 * @property {() => object} getHandshake Returns the first message of each connection.
 * @property {(message: RoomMessage) => void} onMessage
 * @property {() => void} onDisconnect
 */

export class ReconnectingSocket {
  /** @type {WebSocket | null} */
  #socket = null;
  #timer = 0; // either the response timeout or the retry delay
  #failureCount = 0;
  #abortController = new AbortController();

  /**
   * @param {string} roomCode
   * @param {SocketHandlers} handlers
   */
  constructor(roomCode, handlers) {
    this.url = new URL(`vote?room=${roomCode}`, document.baseURI).href.replace(/^http/, "ws");
    this.handlers = handlers;
    // After the device sleeps, a dead socket may still report that it is open.
    const reconnectIfVisible = () => {
      if (!document.hidden) this.#connect();
    };
    for (const type of ["visibilitychange", "online"])
      addEventListener(type, reconnectIfVisible, { signal: this.#abortController.signal });
    this.#connect();
  }

  /**
   * Send `message`, to which the server must reply. Return false if there is no connection.
   * @param {object} message
   */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    this.#startResponseTimeout();
    return true;
  }

  /** Disconnect, and stop reconnecting. */
  close() {
    this.#abortController.abort();
    this.#disconnect();
  }

  #connect() {
    this.#disconnect();
    const socket = new WebSocket(this.url);
    this.#socket = socket;
    this.#startResponseTimeout();
    socket.onopen = () => socket.send(JSON.stringify(this.handlers.getHandshake()));
    socket.onclose = () => this.#handleFailure();
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      clearTimeout(this.#timer);
      if ("poll" in message) this.#failureCount = 0;
      this.handlers.onMessage(message);
    };
  }

  #disconnect() {
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }

  #startResponseTimeout() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#handleFailure(), RESPONSE_TIMEOUT_MS);
  }

  #handleFailure() {
    this.#disconnect();
    const backoff = Math.min(INITIAL_RETRY_DELAY_MS * 2 ** this.#failureCount, MAX_RETRY_DELAY_MS);
    this.#failureCount += 1;
    const delay = this.#failureCount < OUTAGE_FAILURE_COUNT ? backoff : OUTAGE_RETRY_DELAY_MS;
    const jitter = 0.5 + Math.random(); // so that all of a room's phones do not reconnect at once
    this.#timer = setTimeout(() => this.#connect(), delay * jitter);
    this.handlers.onDisconnect();
  }
}
