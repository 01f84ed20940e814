// @ts-check
// The room's QR code and join instructions: a full-screen dialog, and the button in the poll bar that opens it.
import { refill } from "../../board/web/dom.js";
import { createButton, element, formatCount } from "./helpers.js";
import { room } from "./room.js";

const LOCAL_ONLY_WARNING = "Phones cannot reach this address. Stop the app, and start it with knn-lab --classroom.";

const createQrCode = () =>
  room.qrCodeUrl && Object.assign(element("img"), { src: room.qrCodeUrl, alt: `A QR code of ${room.roomUrl}` });

export class JoinDialog {
  #isConfirmingClose = false;
  #instructions = element("div", "join-instructions");
  #phoneCount = element("p");
  #closeRoomButton = createButton("", () => this.#requestRoomClose());
  openButton = createButton("", () => this.show(), "join-button");

  constructor() {
    const backButton = createButton("Back to the slide", () => this.node.close(), "primary");
    const downloadButton = createButton("Download the counts", () => room.sendCommand("counts"));
    const actions = element("div", "actions", backButton, downloadButton, this.#closeRoomButton);
    /** @type {HTMLDialogElement} */
    this.node = element("dialog", "joining", this.#instructions, this.#phoneCount, actions);
    this.node.ariaLabel = "Join the vote";
  }

  show() {
    this.#isConfirmingClose = false;
    this.node.showModal();
    room.onChange();
  }

  /** @param {PresenterData} data */
  update({ join_url, is_local_only }) {
    if (room.state === "closed" || room.state === "gone") this.node.close();
    const displayUrl = join_url.replace(/^http:\/\//, "");
    const contentKey = [room.code, room.qrCodeUrl];
    refill(this.openButton, contentKey, () => [
      createQrCode(),
      element("span", "", element("span", "", displayUrl), element("b", "", room.code)),
    ]);
    refill(this.#instructions, contentKey, () => [
      createQrCode(),
      element(
        "div",
        "",
        element("p", "", "Scan the code, or go to"),
        element("p", "address", displayUrl),
        element("p", "", "and type"),
        element("p", "code", room.code),
        is_local_only && element("p", "error", LOCAL_ONLY_WARNING),
      ),
    ]);
    this.#phoneCount.textContent = `${formatCount(room.phoneCount, "phone")} in the room. Votes are anonymous.`;
    this.#closeRoomButton.disabled = room.state !== "open";
    this.#closeRoomButton.textContent = this.#isConfirmingClose
      ? "Yes, close it and erase its votes"
      : "Close the room";
  }

  #requestRoomClose() {
    if (this.#isConfirmingClose) {
      room.close();
    } else {
      this.#isConfirmingClose = true;
      room.onChange();
    }
  }
}
