import { addAbortListener } from "node:events";

/** With a timeout of 30 s, a transfer may be as slow as 9 KiB/s. */
const progressBytes = 256 * 1024;

/** The time limit of one exchange. Only the transfer of a file can extend it, and only by real progress. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  readonly #timer: NodeJS.Timeout;
  readonly #cancelListener: Disposable;
  #bytes = 0;
  /** Whether the response has begun. It only changes the message. */
  hasHeaders = false;

  /** `cancel` aborts the signal too. */
  constructor(timeoutMs: number, cancel: AbortSignal) {
    if (cancel.aborted) this.#controller.abort(cancel.reason);
    this.#cancelListener = addAbortListener(cancel, () => {
      this.#controller.abort(cancel.reason);
    });
    this.#timer = setTimeout(() => {
      const message = `no ${this.hasHeaders ? "complete " : ""}answer in ${Number((timeoutMs / 1000).toFixed(1))} s (timeout)`;
      this.#controller.abort(Object.assign(new Error(message), { code: "ETIMEDOUT" }));
    }, timeoutMs);
  }

  /** Passes a file's chunks through, and restarts the timer whenever enough of them have passed. */
  async *track(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      this.#bytes += chunk.length;
      if (this.#bytes >= progressBytes) {
        this.#bytes = 0;
        this.#timer.refresh();
      }
      yield chunk;
    }
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#cancelListener[Symbol.dispose]();
  }
}
