/** A condition variable for one waiting coroutine. */
export class Notifier {
  /** @type {(() => void) | undefined} */
  #resolve;

  /** @returns {Promise<void>} */
  wait() {
    return new Promise((resolve) => (this.#resolve = resolve));
  }

  notify() {
    this.#resolve?.();
  }
}
