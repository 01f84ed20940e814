// @ts-check

/** @type {Map<string, string | null>} By key, the text that the browser refused to store. It lasts until a reload. */
const memoryFallback = new Map();

/** One JSON value in Web Storage, which may be blocked or full. */
export class JsonStorage {
  /**
   * @param {"localStorage" | "sessionStorage"} area
   * @param {string} key
   */
  constructor(area, key) {
    this.area = area;
    this.key = key;
  }

  /** Return the stored text, or null if it is missing or storage is blocked. */
  readText() {
    if (memoryFallback.has(this.key)) return memoryFallback.get(this.key) ?? null;
    try {
      return globalThis[this.area].getItem(this.key);
    } catch {
      return null;
    }
  }

  /** @returns {any} The unvalidated value, or null if it is missing or is not JSON. */
  read() {
    try {
      return JSON.parse(this.readText() ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * Store `value`, or remove the key if it is null. Return false if it could be kept only in memory.
   * @param {unknown} value
   */
  write(value) {
    const text = value === null ? null : JSON.stringify(value);
    try {
      if (text) globalThis[this.area].setItem(this.key, text);
      else globalThis[this.area].removeItem(this.key);
      memoryFallback.delete(this.key);
      return true;
    } catch {
      memoryFallback.set(this.key, text);
      return false;
    }
  }
}
