import * as fc from "fast-check";
import { expect, test } from "vitest";
import { nextVote } from "./votes.ts";
import { Keys } from "./keys.ts";

/** One publisher, which pauses after each access to the store. A listing reads one round at a time, in any order. */
function* voter(candidate, store, isBackwards) {
  let own = { round: 1, candidate };
  for (;;) {
    store.push(own);
    yield;
    const seen = [];
    const rounds = [own.round - 1, own.round, own.round + 1];
    for (const round of isBackwards ? rounds.reverse() : rounds) {
      seen.push(...store.filter((vote) => vote.round === round));
      yield;
    }
    const next = nextVote(own, seen);
    if (!next) return own.candidate;
    own = next;
  }
}

test("however their requests interleave or pause, all voters name one winner, and one that runs alone ends", async () => {
  const bursts = fc.array(fc.tuple(fc.nat(3), fc.integer({ min: 1, max: 9 })), { maxLength: 40, size: "max" });
  await fc.assert(
    fc.property(bursts, fc.boolean(), (schedule, isBackwards) => {
      const store = [];
      const voters = ["a", "b", "c", "d"].map((candidate) => voter(candidate, store, isBackwards));
      const winners = [];
      const alone = voters.map((_, index) => [index, 400]);
      for (const [index, steps] of [...schedule, ...alone])
        for (let step = 0; step < steps && !winners[index]; step++) winners[index] = voters[index].next().value;
      expect(winners).toEqual(Array(4).fill(expect.stringMatching(/^[a-d]$/)));
      expect(new Set(winners).size).toBe(1);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("votes and notes are plain files that no reader takes for a claim, and their keys are read back", async () => {
  const keys = new Keys("v1/providers/acme/demo/");
  const id = fc.stringMatching(/^[\da-f]{16}$/);
  const version = fc.stringMatching(/^\d\.\d\.\d(-[a-z\d.-]{1,8})?$/);
  await fc.assert(
    fc.property(version, fc.integer({ min: 1, max: 60 }), id, id, (version, round, candidate, writer) => {
      const name = `${version}_${writer}`;
      const [vote, note] = [keys.vote(version, { round, candidate }, writer), keys.note(name)];
      expect([keys.parseVote(vote), keys.parseNote(note)]).toEqual([
        { round, candidate },
        { name, version },
      ]);
      expect([keys.parseVote(note), keys.parseNote(vote)]).toEqual([undefined, undefined]);
      for (const key of [vote, note]) expect(key.slice(keys.root.length)).not.toMatch(/\/|_claim\.json$/);
    }),
    { seed: 2 },
  );
});
