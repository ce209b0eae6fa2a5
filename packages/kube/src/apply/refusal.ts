import { Failure, type Problem } from "@slipway/core";
import { ApiError } from "../client/cluster.ts";
import { argumentsFor, isCrd, isKind, nameOf } from "../objects.ts";
import { withoutSecretData } from "./secret-data.ts";
import type { Target } from "./targets.ts";

/** The part that a webhook had in a refusal. The server tells that only in words. */
export type WebhookAnswer = { kind: "denied" | "unanswered"; name: string } | { kind: "unconverted"; name?: undefined };

export function webhookIn({ message }: { message: string }): WebhookAnswer | undefined {
  const denied = /admission webhook "([^"]+)" denied/.exec(message)?.[1];
  if (denied) return { kind: "denied", name: denied };
  if (/conversion webhook for .* failed/.test(message)) return { kind: "unconverted" };
  const unanswered = /failed calling webhook "([^"]+)"/.exec(message)?.[1];
  return unanswered ? { kind: "unanswered", name: unanswered } : undefined;
}

/** Each kind has its own words for it. */
const immutable = /immutable|may not (be )?change|cannot change|updates to .* forbidden/;

/** What cannot be changed, without the values that the server quotes: a Job's is its whole template. */
export function immutableFields({ causes }: ApiError): string[] {
  return causes.flatMap(({ field = "", message = "" }) => {
    const reason = message.startsWith("Invalid value")
      ? message.slice(message.lastIndexOf(": ") + 2)
      : message.replace(/^Forbidden: |\n.*/gs, "");
    return immutable.test(reason) ? [`${field}: ${reason}`] : [];
  });
}

export class Refusal extends Failure {
  readonly answer: ApiError;
  readonly webhook: WebhookAnswer | undefined;
  readonly isImmutable: boolean;

  constructor(target: Target, answer: ApiError) {
    const fields = immutableFields(answer);
    super(fields.length > 0 ? cannotChange(target, fields) : refused(target, answer));
    this.answer = answer;
    this.webhook = webhookIn(answer);
    this.isImmutable = fields.length > 0;
  }
}

const fixes: [RegExp, string][] = [
  [/not declared in schema|unknown field/, "Correct the field's name."],
  [
    /convert CR to an invalid group\/version/,
    "Its managedFields name a version that the CRD no longer has. Run crd-migrate.",
  ],
];

function refused({ object, file }: Target, answer: ApiError): Problem {
  const reason = withoutSecretData(object, answer.message).replace(
    /^failed to create typed patch object \(.*?\): /,
    "",
  );
  return {
    message: `The cluster refused ${nameOf(object)}: ${reason}`,
    file,
    fix: fixes.find(([words]) => words.test(reason))?.[1],
  };
}

function cannotChange({ object, file }: Target, fields: string[]): Problem {
  const holdsData = isCrd(object) || isKind(object, "", "PersistentVolumeClaim", "PersistentVolume");
  const keepsPods = isKind(object, "apps", "StatefulSet") ? " --cascade=orphan" : "";
  return {
    message: `${nameOf(object)} has a change that the cluster cannot make (${fields.join("; ")}).`,
    file,
    fix: holdsData
      ? "Undo the change, or make a new object under another name. Deleting this one deletes its data."
      : `Undo the change, or delete the object and deploy again: kubectl delete ${argumentsFor(object)}${keepsPods}`,
  };
}

export async function refusing<T>(target: Target, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof ApiError && !error.isPassing && error.status !== 401 ? new Refusal(target, error) : error;
  }
}
