import { Failure, retry } from "@slipway/core";
import { type Change, changeOf } from "./changes.ts";
import { ApiError, type Cluster } from "./cluster.ts";
import { type KubeObject, nameOf } from "./objects.ts";
import { fieldManager, takenOver } from "./ownership.ts";
import { withoutSecretData } from "./secret-data.ts";
import { pathOf, type Target } from "./targets.ts";

export class Refusal extends Failure {
  readonly status: number;
  readonly #answer: ApiError;

  constructor({ object, file }: Target, answer: ApiError) {
    const reason = withoutSecretData(object, answer.message).replace(
      /^failed to create typed patch object \(.*?\): /,
      "",
    );
    super({
      message: `The cluster refused ${nameOf(object)}: ${reason}`,
      file,
      fix: reason.includes("not declared in schema") ? "Correct the field's name." : undefined,
    });
    this.status = answer.status;
    this.#answer = answer;
  }

  /** The same refusal, told of the target that a probe stood in for. */
  about(target: Target): Refusal {
    return new Refusal(target, this.#answer);
  }
}

/** Server-side: the client-side kind keeps a copy in an annotation, which real CRDs are too large for. */
function send(cluster: Cluster, target: Target, query: Record<string, string> = {}): Promise<KubeObject> {
  return cluster.json({
    method: "PATCH",
    path: pathOf(target),
    query: { fieldManager, force: "true", fieldValidation: "Strict", ...query },
    contentType: "application/apply-patch+yaml",
    body: target.object,
  });
}

export function replace(
  cluster: Cluster,
  target: Target,
  object: KubeObject,
  query: Record<string, string> = {},
): Promise<KubeObject> {
  return cluster.json({
    method: "PUT",
    path: pathOf(target),
    query: { fieldManager, ...query },
    contentType: "application/json",
    body: object,
  });
}

/** Repeats a read and a guarded write while controllers get in between. */
export function retryOnConflict<T>(cluster: Cluster, attempt: () => Promise<T>): Promise<T> {
  return retry(
    cluster.context,
    { attempts: 8, firstDelayMs: 20, when: (error) => error instanceof ApiError && error.status === 409 },
    attempt,
  );
}

async function refusing<T>(target: Target, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof ApiError && !error.isPassing && error.status !== 401 ? new Refusal(target, error) : error;
  }
}

export function dryRun(cluster: Cluster, target: Target): Promise<Change> {
  return refusing(target, async () => {
    const before = await cluster.find<KubeObject>(pathOf(target));
    try {
      return changeOf(target, before, await send(cluster, target, { dryRun: "All" }));
    } catch (error) {
      if (!before || !takenOver(before) || !(error instanceof ApiError) || error.status !== 422) throw error;
      // Until the takeover, fields that the file has dropped still count, and may clash with those that replace them.
      const alone = {
        ...target.object,
        metadata: { ...target.object.metadata, resourceVersion: before.metadata.resourceVersion },
      };
      return changeOf(target, before, await replace(cluster, target, alone, { dryRun: "All" }));
    }
  });
}

export function apply(cluster: Cluster, target: Target): Promise<Change> {
  return refusing(target, async () => {
    const before = await takeOver(cluster, target);
    const after = await send(cluster, target);
    if (!takenOver(after)) return changeOf(target, before, after);
    // An object from before managed fields gets its first entries only now.
    await takeOver(cluster, target);
    return changeOf(target, before, await send(cluster, target));
  });
}

/** Returns the object as it was. */
function takeOver(cluster: Cluster, target: Target): Promise<KubeObject | undefined> {
  return retryOnConflict(cluster, async () => {
    const live = await cluster.find<KubeObject>(pathOf(target));
    const managedFields = live && takenOver(live);
    if (managedFields) {
      const body = [
        { op: "replace", path: "/metadata/managedFields", value: managedFields },
        { op: "replace", path: "/metadata/resourceVersion", value: live.metadata.resourceVersion },
      ];
      await cluster.text({
        method: "PATCH",
        path: pathOf(target),
        query: { fieldManager },
        contentType: "application/json-patch+json",
        body,
      });
    }
    return live;
  });
}
