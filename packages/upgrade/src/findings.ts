import { isDeepStrictEqual } from "node:util";
import type { Context, Finding, Values } from "@slipway/core";
import type { allowUpgrade, upgradeRules } from "@slipway/steps/inputs";

export type Rule = (typeof upgradeRules)[number];
export type Allowance = Values<{ allowUpgrade: typeof allowUpgrade }>["allowUpgrade"][number];

/** What was seen, before it is judged. */
export interface Observation {
  rule: Rule;
  /** "deployment/hello in acme", or "acme_thing.a in examples/basic". */
  subject: string;
  path: string;
  /** What the message calls the field, if not by its path. */
  label?: string;
  before?: unknown;
  after?: unknown;
  /** One sentence that says what happened. */
  what: string;
  /** It does not fail the test. */
  isWarning?: boolean;
  evidence?: string;
}

export interface UpgradeFinding extends Finding {
  before: unknown;
  after: unknown;
  allowed: boolean;
}

const maxShown = 160;

function show(value: unknown): string {
  const text = value === undefined || value === null ? "not set" : JSON.stringify(value);
  return text.length > maxShown ? `${text.slice(0, maxShown)}…` : text;
}

export function allows(
  { rule, qualifiers }: Allowance,
  { rule: found, subject, path }: Pick<Finding, "rule" | "subject" | "path">,
): boolean {
  const [name = "", place] = subject.toLowerCase().split(" in ");
  const names = [subject.toLowerCase(), name, name.split(/[/.]/)[0], place];
  const isAbove = (field: string): boolean => path.startsWith(field) && /^($|[.[])/.test(path.slice(field.length));
  return (
    (rule === "all" || rule === found) &&
    qualifiers.every((one) => names.includes(one.toLowerCase()) || isAbove(one.replace(/^\.?/, ".")))
  );
}

/** The narrowest allowance that can be written as one entry of a list. */
export function allowanceFor({ rule, subject, path }: Observation): string {
  return [rule, subject.split(" in ")[0], path].filter((part) => part && !/[,:{}\n]/.test(part)).join(":");
}

export function judge(secrets: Context["secrets"], seen: Observation, allowances: Allowance[]): UpgradeFinding {
  const { rule, subject, path, what, isWarning } = seen;
  // Masked first, because a secret that is cut short can no longer be found.
  const [before, after] = [secrets.redactData(seen.before ?? null), secrets.redactData(seen.after ?? null)];
  const allowed = !isWarning && allowances.some((one) => allows(one, seen));
  const hasValues = !isDeepStrictEqual(before, after);
  const field = path && !hasValues ? ` The field is ${path}.` : "";
  const values = hasValues ? ` ${seen.label ?? (path || "It")} was ${show(before)}, and is ${show(after)}.` : field;
  return {
    rule,
    severity: isWarning || allowed ? "warning" : "breaking",
    subject,
    path,
    before,
    after,
    allowed,
    message: `${what}${values}${allowed ? " This is allowed." : ""}`,
  };
}
