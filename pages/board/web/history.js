// @ts-check
// Undo and redo for the playground's drawing. An edit, a reset, an imported file and a change of preset are each a step.
// editor.js, which is unchecked, uses the names of this class and its members.
const MAX_UNDO_STEPS = 200;

/** @typedef {{ board: string, points: number[][] | null }} Snapshot `points` is null for an unedited preset. */

export class Steps {
  /** @type {Snapshot[]} */
  past = [];
  /** @type {Snapshot[]} */
  future = [];
  #current;

  /** @param {Snapshot} initialSnapshot */
  constructor(initialSnapshot) {
    this.#current = initialSnapshot;
  }

  /**
   * Record `snapshot` if it differs from the current one.
   * @param {Snapshot} snapshot
   * @param {boolean} isNewStep False to amend the current step, as the later moves of one drag do.
   */
  note(snapshot, isNewStep = true) {
    if (JSON.stringify(snapshot) === JSON.stringify(this.#current)) return;
    if (isNewStep) this.past = [...this.past, this.#current].slice(-MAX_UNDO_STEPS);
    this.#current = snapshot;
    this.future = [];
  }

  undo() {
    return this.#restoreSnapshot(this.past, this.future);
  }

  redo() {
    return this.#restoreSnapshot(this.future, this.past);
  }

  /**
   * @param {Snapshot[]} sourceStack
   * @param {Snapshot[]} targetStack
   */
  #restoreSnapshot(sourceStack, targetStack) {
    const snapshot = sourceStack.pop();
    if (snapshot) {
      targetStack.push(this.#current);
      this.#current = snapshot;
    }
    return this.#current;
  }
}
