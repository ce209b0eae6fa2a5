import { addAbortListener } from "node:events";
import { Readable } from "node:stream";
import type { Dispatcher } from "undici";
import type { HttpResponse } from "./messages.ts";

export type Incoming = Pick<HttpResponse, "status" | "headers"> & { body: Readable };

/**
 * Like undici's `request`, which has two drawbacks: it notices an abort only once it is connected, and over 10,000
 * requests it makes V8's heap grow by 100 MB more than `dispatch` does.
 */
export function dispatch(
  dispatcher: Dispatcher,
  options: Dispatcher.DispatchOptions,
  signal: AbortSignal,
): Promise<Incoming> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    let controller: Dispatcher.DispatchController | undefined;
    const body = new Readable({ read: () => controller?.resume() });
    body.on("error", (error) => {
      controller?.abort(error);
      reject(error);
    });
    const listener = addAbortListener(signal, () => body.destroy(signal.reason as Error));
    body.on("close", () => {
      listener[Symbol.dispose]();
    });
    dispatcher.dispatch(options, {
      onRequestStart(started) {
        controller = started;
        if (body.errored) started.abort(body.errored);
      },
      onResponseStart(_, status, fields) {
        const headers = Object.entries(fields).map(([name, value]) => [name, [value].flat().join(", ")] as const);
        if (status >= 200) resolve({ status, headers: Object.fromEntries(headers), body });
      },
      onResponseData(flow, chunk) {
        if (!body.push(chunk)) flow.pause();
      },
      onResponseEnd: () => body.push(null),
      onResponseError: (_, error) => body.destroy(error),
    });
  });
}
