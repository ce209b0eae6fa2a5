import { isRecord, Secrets } from "@slipway/core";
import { isKind, type KubeObject } from "../objects.ts";

/**
 * The values of the Secrets among these objects. They are not masked in the whole log, because a value may be a common
 * word such as "operator".
 */
export function secretDataOf(objects: KubeObject[]): Secrets {
  const secrets = new Secrets();
  const valuesOf = (data: unknown): string[] =>
    (isRecord(data) ? Object.values(data) : [data]).flatMap((value) =>
      typeof value === "string" || typeof value === "number" ? [String(value)] : [],
    );
  for (const { data, stringData } of objects.filter((object) => isKind(object, "", "Secret"))) {
    const decoded = valuesOf(data).map((value) => Buffer.from(value, "base64").toString());
    for (const value of [...valuesOf(data), ...decoded, ...valuesOf(stringData)]) secrets.add(value);
  }
  return secrets;
}

/** The server quotes a value that it cannot accept. */
export function withoutSecretData(object: KubeObject, message: string): string {
  if (!isKind(object, "", "Secret")) return message;
  return secretDataOf([object]).redact(
    message.replace(/, got .*/s, ", got another type").replace(/Invalid value: "(\\.|[^"])*"/g, "Invalid value"),
  );
}
