export interface Task<Id> {
  id: Id;
  after: readonly Id[];
}

/**
 * Starts each task when those in its `after` are done. `run` says whether its task succeeded. After a failure or a
 * cancel, the running tasks finish, and no other task starts.
 */
export async function schedule<Id extends string, T extends Task<Id>>(
  tasks: readonly T[],
  signal: AbortSignal,
  run: (task: T) => Promise<boolean>,
): Promise<void> {
  for (const [index, { id, after }] of tasks.entries()) {
    const unknown = after.find((other) => !tasks.slice(0, index).some((task) => task.id === other));
    if (unknown !== undefined) throw new Error(`${id} waits for ${unknown}, which does not come before it.`);
  }

  const ended = new Map<Id, Promise<void>>();
  const errors: unknown[] = [];
  let hasFailed = false;
  const start = async (task: T): Promise<void> => {
    await Promise.all(task.after.map(async (id) => ended.get(id)));
    if (hasFailed || signal.aborted) return;
    const succeeded = await run(task).catch((error: unknown) => void errors.push(error));
    hasFailed ||= !succeeded;
  };
  for (const task of tasks) ended.set(task.id, start(task));
  await Promise.all(ended.values());
  if (errors.length > 0) throw errors[0];
}
