// @ts-check
// A host's connection to a room. It outlives each slide, and the room's secret stays in this browser's storage.
import { downloadText, generateToken } from "./helpers.js";
import { ReconnectingSocket } from "./reconnecting_socket.js";
import { JsonStorage } from "./storage.js";
import { tab } from "./tab.js";

export const ROOM_KEY = "knn-lab.room";
// These two match polls.py. The browser generates the code, so that a proxy can route even the first request by it.
const CODE_ALPHABET = "BCDFGHJKLMNPQRSTVWXZ";
const ROOM_IDLE_TIMEOUT_MS = 4 * 3600 * 1000;
const credentialStorage = new JsonStorage("localStorage", ROOM_KEY);

class RoomClient {
  /** @type {"closed" | "connecting" | "open" | "gone"} "gone" means that the server lost or refused the room. */
  state = "closed";
  code = "";
  roomUrl = "";
  qrCodeUrl = "";
  warning = "";
  phoneCount = 0;
  isPresenter = false; // whether the phones follow this tab, as the server last reported
  /** @type {Poll | null} The room's current poll, which may belong to another tab's slide. */
  latestPoll = null;
  /** @type {Slide | null} */
  slide = null;
  onChange = () => {};
  /** @type {ReconnectingSocket | null} */
  #socket = null;
  #sentSlideState = "";

  /** Whether the room is open and follows this tab. */
  get isInControl() {
    return this.state === "open" && this.isPresenter;
  }

  /** Whether the room is open and follows another tab. */
  get isObserver() {
    return this.state === "open" && !this.isPresenter;
  }

  /** The poll of this tab's slide, if the room follows this tab. */
  get poll() {
    return this.isInControl && this.latestPoll?.key === this.slide?.question?.key ? this.latestPoll : null;
  }

  /**
   * Reconnect to the room that this browser opened, as after a reload.
   * @param {string} joinUrl
   */
  resume(joinUrl) {
    const credentials = credentialStorage.read();
    const isValid = typeof credentials?.secret === "string" && Date.now() < credentials.at + ROOM_IDLE_TIMEOUT_MS;
    if (this.state === "closed" && isValid) this.#connect(credentials, joinUrl, false);
  }

  /**
   * Connect to a room that another tab has opened or reopened, or drop one that it has dismissed.
   * @param {string} joinUrl
   */
  syncWithStorage(joinUrl) {
    if (this.state === "gone") this.state = "closed";
    this.resume(joinUrl);
    this.onChange();
  }

  /**
   * Open a room. One that the server lost reuses its code, so that the phones reconnect automatically.
   * @param {string} joinUrl
   */
  open(joinUrl) {
    const previous = this.state === "gone" ? credentialStorage.read() : null;
    this.#connect(previous || { code: generateToken(6, CODE_ALPHABET), secret: generateToken(48) }, joinUrl, true);
  }

  close() {
    this.#socket?.send({ do: "end" });
    this.#socket?.close();
    credentialStorage.write(null);
    this.state = "closed";
    this.latestPoll = null;
    this.onChange();
  }

  /**
   * Make the phones show the question of `slide`. The server gets the answer only once the slide reveals it.
   * @param {Slide | null} slide
   */
  setSlide(slide) {
    this.slide = slide;
    if (!this.isInControl) return;
    const slideState = `${slide?.question?.key} ${slide?.is_revealed}`;
    if (slideState !== this.#sentSlideState && this.sendCommand("ask")) this.#sentSlideState = slideState;
    if (slide?.is_revealed && this.poll && this.poll.stage !== "revealed")
      this.#socket?.send({ do: "reveal", poll: this.poll.id, right: slide.correct_index });
  }

  /** @param {"ask" | "split" | "again" | "counts" | "present"} command */
  sendCommand(command) {
    return this.#socket?.send({
      do: command,
      poll: this.poll?.id,
      question: this.slide?.question ?? null,
      revealed: this.slide?.is_revealed,
    });
  }

  /**
   * @param {{ code: string, secret: string }} credentials
   * @param {string} joinUrl
   * @param {boolean} isOpening Whether the server should create the room if it does not exist.
   */
  #connect({ code, secret }, joinUrl, isOpening) {
    this.#socket?.close();
    this.state = "connecting";
    this.code = code;
    this.roomUrl = `${joinUrl}?room=${code}`;
    this.qrCodeUrl = "";
    this.warning = "";
    this.latestPoll = null;
    this.#socket = new ReconnectingSocket(code, {
      getHandshake: () => ({ secret, link: this.roomUrl, opening: isOpening, page_ids: tab.pageIds }),
      onMessage: (message) => {
        if (message.taken && isOpening) {
          this.close();
          this.open(joinUrl); // with another code
          return;
        }
        const isAccepted = Boolean(message.qr);
        const isNewPoll = "poll" in message && message.poll?.id !== this.latestPoll?.id;
        if (isAccepted) isOpening = false;
        if (isAccepted || isNewPoll) credentialStorage.write({ code, secret, at: Date.now() });
        this.#applyMessage(message);
        this.onChange();
      },
      onDisconnect: () => {
        this.state = "connecting";
        this.onChange();
      },
    });
    this.onChange();
  }

  /** @param {RoomMessage} message */
  #applyMessage(message) {
    if (message.qr) {
      this.qrCodeUrl = message.qr;
      this.#sentSlideState = "";
    }
    if (message.csv) downloadText(`votes-${this.code}.csv`, message.csv);
    this.warning = message.warning ?? message.refused ?? this.warning;
    if (message.gone || message.refused) {
      this.#socket?.close();
      const isClosedByAnotherTab = !message.refused && credentialStorage.read()?.code !== this.code;
      this.state = isClosedByAnotherTab ? "closed" : "gone";
    }
    if (message.poll !== undefined) {
      this.state = "open";
      this.latestPoll = message.poll;
      this.phoneCount = message.phones ?? 0;
      this.isPresenter = Boolean(message.is_presenter);
      if (!this.isPresenter) this.#sentSlideState = "";
      this.setSlide(this.slide);
    }
  }
}

export const room = new RoomClient();
