// How publishers agree on one claim in a store that ignores conditional writes. This is Aspnes's "lean consensus":
// each run writes only objects of its own, and needs only that a listing shows what was written before it began.

export interface Vote {
  round: number;
  /** The id of the run whose claim this vote is for. */
  candidate: string;
}

/**
 * The vote to write after `own`, given a listing that began after `own` was written. `undefined` if its candidate has won.
 *
 * A candidate wins when no other has a vote in the round before. A run that gets to that round later then finds the
 * winner's vote ahead, and adopts it. So from the winner's round on, every vote is for the winner.
 */
export function nextVote(own: Vote, seen: readonly Vote[]): Vote | undefined {
  const isContested = seen.some(({ round, candidate }) => round === own.round - 1 && candidate !== own.candidate);
  if (own.round > 1 && !isContested) return undefined;
  const round = own.round + 1;
  const [ahead] = seen.flatMap((vote) => (vote.round === round ? vote.candidate : [])).sort();
  return { round, candidate: ahead ?? own.candidate };
}
