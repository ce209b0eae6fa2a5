import * as fc from "fast-check";
import { expect, test } from "vitest";
import { schedule } from "./schedule.ts";

const never = new AbortController().signal;

/** Lets every promise that can settle do so. */
const settle = () => new Promise(setImmediate);

/** A schedule whose tasks end when the test says so. */
function start(waits, signal = never) {
  const running = new Map();
  const started = [];
  const tasks = Object.entries(waits).map(([id, after]) => ({ id, after }));
  const state = { isOver: false, error: undefined };
  schedule(tasks, signal, ({ id }) => {
    started.push(id);
    running.set(id, Promise.withResolvers());
    return running.get(id).promise;
  })
    .catch((error) => (state.error = error))
    .finally(() => (state.isOver = true));
  const end = async (id, result = true) => {
    const { resolve, reject } = running.get(id);
    running.delete(id);
    (result instanceof Error ? reject : resolve)(result);
    await settle();
  };
  return { started, running, state, end };
}

const diamond = { first: [], left: ["first"], right: ["first"], afterLeft: ["left"], last: ["afterLeft", "right"] };

async function startBothSides(signal) {
  const run = start(diamond, signal);
  await settle();
  await run.end("first");
  expect([...run.running.keys()]).toEqual(["left", "right"]);
  return run;
}

test("after a failure, a running task finishes, and no other task starts", async () => {
  const { started, state, end } = await startBothSides();
  await end("right", false);
  expect(state.isOver).toBe(false);
  await end("left");
  expect({ started, state }).toEqual({ started: ["first", "left", "right"], state: { isOver: true } });
});

test("a task's error is thrown only when the running tasks have finished", async () => {
  const { started, state, end } = await startBothSides();
  const error = new Error("A bug");
  await end("right", error);
  expect(state.isOver).toBe(false);
  await end("left");
  expect({ started, state }).toEqual({ started: ["first", "left", "right"], state: { isOver: true, error } });
});

test("after a cancel, the running tasks finish, and no other task starts", async () => {
  const cancel = new AbortController();
  const { started, state, end } = await startBothSides(cancel.signal);
  cancel.abort();
  await end("left");
  expect(state.isOver).toBe(false);
  await end("right");
  expect({ started, state }).toEqual({ started: ["first", "left", "right"], state: { isOver: true } });
});

test.each([
  ["an unknown task", { one: [], two: ["tree"] }, "two waits for tree"],
  ["itself", { one: ["one"] }, "one waits for one"],
  ["a later task, which could make a circle", { one: ["two"], two: ["one"] }, "one waits for two"],
])("nothing runs if a task waits for %s", async (_, waits, message) => {
  const { started, state } = start(waits);
  await settle();
  expect(started).toEqual([]);
  expect(state.error.message).toContain(message);
});

test("in whatever order tasks end, exactly those are running whose earlier tasks are done", async () => {
  const graphs = fc
    .array(fc.array(fc.nat(), { maxLength: 3 }), { maxLength: 8 })
    .map((rows) =>
      Object.fromEntries(rows.map((picks, at) => [`t${at}`, at === 0 ? [] : picks.map((pick) => `t${pick % at}`)])),
    );
  await fc.assert(
    fc.asyncProperty(graphs, fc.array(fc.nat(), { minLength: 8, maxLength: 8 }), async (waits, picks) => {
      const { started, running, state, end } = start(waits);
      const ids = Object.keys(waits);
      const done = new Set();
      await settle();
      while (done.size < ids.length) {
        const ready = ids.filter((id) => !done.has(id) && waits[id].every((other) => done.has(other)));
        expect([...running.keys()].sort()).toEqual(ready);
        expect(state.isOver).toBe(false);
        const next = ready[picks[done.size] % ready.length];
        done.add(next);
        await end(next);
      }
      expect(started.toSorted()).toEqual(ids);
      expect(state).toEqual({ isOver: true });
    }),
    { seed: 14, numRuns: 200 },
  );
});
