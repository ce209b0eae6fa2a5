import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { retry } from "./retry.ts";

vi.mock("node:timers/promises", () => ({ setTimeout: vi.fn(async (ms) => void vi.advanceTimersByTime(ms)) }));
beforeEach(() => {
  vi.useFakeTimers({ now: 0 });
  vi.spyOn(Math, "random").mockReturnValue(0.5);
  sleep.mockClear();
});
afterEach(() => vi.restoreAllMocks().useRealTimers());

/** Fails `failures` times, and then succeeds. */
async function run(policy, failures = Infinity, signal = new AbortController().signal) {
  const log = [];
  let calls = 0;
  const attempt = async () => (++calls > failures ? "done" : Promise.reject(new Error(`failure ${calls}`)));
  const result = await retry(
    { signal, log: { info: (line) => log.push(line) } },
    { attempts: 4, firstDelayMs: 100, when: () => true, ...policy },
    attempt,
  ).catch((error) => error.message);
  return { result, calls, log, delays: sleep.mock.calls.map(([ms]) => ms) };
}

test("the first success is returned", async () => {
  expect(await run({}, 2)).toMatchObject({ result: "done", calls: 3 });
});

test("the delay doubles, and the last error is thrown without another delay", async () => {
  expect(await run({})).toMatchObject({ result: "failure 4", calls: 4, delays: [100, 200, 400] });
});

test.each([
  [0, 50],
  [1, 150],
])("jitter of %d makes a delay of 100 ms into %d ms", async (random, delay) => {
  Math.random.mockReturnValue(random);
  expect((await run({}, 1)).delays).toEqual([delay]);
});

test("an error that the policy does not accept is thrown at once", async () => {
  expect(await run({ when: ({ message }) => message === "failure 1" })).toMatchObject({
    result: "failure 2",
    calls: 2,
  });
});

test.each([
  [0, 100],
  [7000, 7000],
  [86_400_000, 30_000],
])("a requested delay of %d ms gives %d ms", async (requested, delay) => {
  expect(await run({ when: () => requested }, 1)).toMatchObject({ result: "done", delays: [delay] });
});

test("no attempt starts after the deadline", async () => {
  expect(await run({ attempts: 99, deadline: 500 })).toMatchObject({ result: "failure 3", delays: [100, 200] });
});

test("only a noticeable delay is logged", async () => {
  expect((await run({}, 2)).log).toEqual([
    expect.stringMatching(/^Retrying: failure 2 \(attempt 3 starts in 0\.\d s\)$/),
  ]);
});

test("a cancel stops the attempts and the delay", async () => {
  expect(await run({}, 0, AbortSignal.abort(new Error("cancelled")))).toMatchObject({ result: "cancelled", calls: 0 });

  const controller = new AbortController();
  const when = () => (controller.abort(new Error("cancelled")), true);
  expect(await run({ when }, 1, controller.signal)).toMatchObject({ result: "cancelled", calls: 1 });
  expect(sleep).toHaveBeenCalledWith(100, undefined, { signal: controller.signal });
});
