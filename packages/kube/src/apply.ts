import { isDeepStrictEqual } from "node:util";
import { Failure, isRecord, Secrets } from "@slipway/core";
import { ApiError, type Cluster } from "./cluster.ts";
import { isKind, type KubeObject, nameOf } from "./objects.ts";
import { pathOf, type Target } from "./targets.ts";

export const fieldManager = "slipway";

export interface Change {
  target: Target;
  action: "created" | "configured" | "unchanged";
  before?: KubeObject;
  after: KubeObject;
}

/** What the `objects` output holds. */
export interface AppliedObject {
  kind: string;
  name: string;
  namespace?: string;
  action: Change["action"];
}

export class Refusal extends Failure {
  readonly status: number;
  readonly #answer: ApiError;

  constructor({ object, file }: Target, answer: ApiError) {
    super({ message: `The cluster refused ${nameOf(object)}: ${withoutSecretData(object, answer.message)}`, file });
    this.status = answer.status;
    this.#answer = answer;
  }

  /** The same refusal, told of the target that a probe stood in for. */
  about(target: Target): Refusal {
    return new Refusal(target, this.#answer);
  }
}

export function summarise({ target: { object }, action }: Change): AppliedObject {
  return { kind: object.kind, name: object.metadata.name, namespace: object.metadata.namespace, action };
}

/** Server-side apply: the client-side kind keeps a copy in an annotation, which real CRDs are too large for. */
export async function apply(cluster: Cluster, target: Target, options: { dryRun: boolean }): Promise<Change> {
  try {
    const before = await cluster.find<KubeObject>(pathOf(target));
    const after = await cluster.json<KubeObject>({
      method: "PATCH",
      path: pathOf(target),
      query: { fieldManager, force: "true", fieldValidation: "Strict", ...(options.dryRun && { dryRun: "All" }) },
      contentType: "application/apply-patch+yaml",
      body: target.object,
    });
    if (!before) return { target, action: "created", after };
    return {
      target,
      action: isDeepStrictEqual(contentOf(before), contentOf(after)) ? "unchanged" : "configured",
      before,
      after,
    };
  } catch (error) {
    throw error instanceof ApiError && !error.isPassing && error.status !== 401 ? new Refusal(target, error) : error;
  }
}

/** An object without what the server and controllers keep on it. */
export function contentOf(object: KubeObject): unknown {
  const bookkeeping = { resourceVersion: undefined, generation: undefined, managedFields: undefined };
  return { ...object, status: undefined, metadata: { ...object.metadata, ...bookkeeping } };
}

/** The server quotes a value that it cannot accept. */
function withoutSecretData(object: KubeObject, message: string): string {
  if (!isKind(object, "", "Secret")) return message;
  const secrets = new Secrets();
  for (const value of [object.data, object.stringData].flatMap((data) =>
    isRecord(data) ? Object.values(data) : [data],
  )) {
    if (typeof value === "string") secrets.add(value);
  }
  return secrets.redact(
    message.replace(/, got .*/s, ", got another type").replace(/Invalid value: "(\\.|[^"])*"/g, "Invalid value"),
  );
}
