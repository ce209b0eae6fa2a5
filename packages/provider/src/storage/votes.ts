// How publishers agree on one claim in a store that ignores conditional writes. This is Aspnes's "lean consensus":
// each run writes only objects of its own, and needs only that a listing shows what was written before it began.

export interface Vote {
  round: number;
  /** The id of the run whose claim this bid is for. */
  candidate: string;
}

/**
 * The bid to write after `own`, given a listing that began after `own` was written. `undefined` if its candidate has won.
 *
 * A candidate wins when no other has a bid in the round before. A rival who gets to that round later then finds the
 * winner's bid ahead, and takes it over. So from the winner's round on, every bid is for the winner.
 */
export function nextVote(own: Vote, seen: readonly Vote[]): Vote | undefined {
  const isContested = seen.some(({ round, candidate }) => round === own.round - 1 && candidate !== own.candidate);
  if (own.round > 1 && !isContested) return undefined;
  const round = own.round + 1;
  const [ahead] = seen.flatMap((vote) => (vote.round === round ? vote.candidate : [])).sort();
  return { round, candidate: ahead ?? own.candidate };
}
