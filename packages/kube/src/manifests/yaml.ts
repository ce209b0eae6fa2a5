import { jsonOf, mebibyte, UsageError } from "@slipway/core";
import * as yaml from "js-yaml";

export const manifestLimits = { bytes: 32 * mebibyte, depth: 200 };

const tag = (name: string, firstCharacters: string[], resolve: (text: string) => unknown): yaml.TagDefinition =>
  yaml.defineScalarTag(`tag:yaml.org,2002:${name}`, {
    implicit: true,
    implicitFirstChars: firstCharacters,
    identify: () => false,
    resolve,
  });
const numeric = "+-.0123456789".split("");

/** kubectl reads YAML with go-yaml 2, whose plain scalars are neither YAML 1.1's nor 1.2's. */
const schema = yaml.FAILSAFE_SCHEMA.withTags(
  yaml.nullCoreTag,
  yaml.mergeTag,
  tag("bool", "yYnNtTfFoO".split(""), (text) => {
    if (/^(y|Y|[yY]es|YES|[tT]rue|TRUE|[oO]n|ON)$/.test(text)) return true;
    return /^(n|N|[nN]o|NO|[fF]alse|FALSE|[oO]ff|OFF)$/.test(text) ? false : yaml.NOT_RESOLVED;
  }),
  tag("int", numeric, (text) => {
    const [, sign, digits] = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\d*)$/i.exec(text.replaceAll("_", "")) ?? [];
    if (digits === undefined) return yaml.NOT_RESOLVED;
    const value = BigInt(digits.replace(/^0(?=\d)/, "0o")) * (sign === "-" ? -1n : 1n);
    if (value < -(2n ** 63n) || value >= 2n ** 64n) return yaml.NOT_RESOLVED;
    return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  }),
  tag("float", numeric, (text) => {
    if (/^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/.test(text)) return NaN;
    // After a leading dot, an underscore counts only between two digits.
    const plain = text.replace(text.startsWith(".") ? /(?<=\d)_(?=\d)/g : /_/g, "");
    return /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i.test(plain) && Number.isFinite(Number(plain))
      ? Number(plain)
      : yaml.NOT_RESOLVED;
  }),
  yaml.defineScalarTag("tag:yaml.org,2002:binary", {
    identify: () => false,
    resolve: (text) => Buffer.from(text, "base64").toString(),
  }),
  yaml.defineScalarTag("tag:yaml.org,2002:timestamp", { identify: () => false, resolve: (text) => text }),
);

/** The documents of a YAML or JSON file, with the values that kubectl would send. Integers past 2^53 are bigints. */
export function parseDocuments(text: string, file?: string): unknown[] {
  try {
    const json = text.trimStart().startsWith("{") && !hasLongNumber(text) ? jsonOf(text) : undefined;
    const documents =
      json === undefined ? yaml.loadAll(text, { schema, json: true, maxDepth: manifestLimits.depth + 2 }) : [json];
    const budget = { left: manifestLimits.bytes };
    return documents.filter((document) => document !== null).map((document) => expand(document, 1, budget));
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    // Its full message quotes the lines around the mistake, which may be a Secret's.
    const reason = error.reason.includes("maxDepth") ? tooDeep : error.reason;
    throw new UsageError({
      message: `The YAML cannot be read: ${reason}.`,
      file,
      line: error.mark ? error.mark.line + 1 : undefined,
    });
  }
}

const tooDeep = `it is nested over the limit of ${manifestLimits.depth} levels`;

/** Copies what aliases share, so that a change to one place stays there, and stops an alias bomb. */
function expand(value: unknown, depth: number, budget: { left: number }): unknown {
  budget.left -= typeof value === "string" ? value.length + 16 : 16;
  if (budget.left < -manifestLimits.bytes)
    throw new yaml.YAMLException("with its aliases expanded, it is over the size limit");
  if (Number.isNaN(value)) throw new yaml.YAMLException("Kubernetes takes neither .inf nor .nan");
  if (typeof value !== "object" || value === null) return value;
  if (depth > manifestLimits.depth) throw new yaml.YAMLException(tooDeep);
  if (Array.isArray(value)) return value.map((item) => expand(item, depth + 1, budget));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [expand(key, depth, budget) as string, expand(item, depth + 1, budget)]),
  );
}

const hasLongNumber = (json: string): boolean => /[:,[]\s*-?\d{16}/.test(json);

// Node has had both since 21; TypeScript does not declare them.
const exactJson = JSON as JSON & {
  rawJSON(text: string): unknown;
  parse(text: string, reviver: (key: string, value: unknown, context: { source?: string }) => unknown): unknown;
};

export function encodeJson(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) =>
    typeof item === "bigint" ? exactJson.rawJSON(String(item)) : item,
  );
}

export function decodeJson(text: string): unknown {
  if (!hasLongNumber(text)) return JSON.parse(text);
  return exactJson.parse(text, (_: string, value: unknown, { source = "" }: { source?: string }) =>
    /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? BigInt(source) : value,
  );
}
