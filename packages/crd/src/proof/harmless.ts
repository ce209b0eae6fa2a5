// Proves that a stricter keyword refuses nothing that the old schema accepts.
import type { Schema } from "@slipway/kube";
import type { Harm } from "../rules.ts";
import { celRulesOf, childOf, isTransitionRule, namedField } from "../schema/nodes.ts";
import { fitsNode, typeOf } from "../schema/validate.ts";
import { isAlwaysSatisfied } from "./cel-cases.ts";
import { allValuesOf, findTextOf, numbersOf } from "./domains.ts";

/** `undecided` if the patterns were too complex to compare. */
export function isHarmless({ keywords = {}, hits }: Harm, before: Schema, after: Schema): boolean | "undecided" {
  const [rule] = celRulesOf(keywords);
  const all = rule && isTransitionRule(rule.rule) ? undefined : allValuesOf(before);
  if (all?.every((value) => hits(value) === false)) return true;
  if (rule) return isAlwaysSatisfied(rule, before, after);

  const { pattern, minLength, maxLength, minimum, maximum } = keywords;
  // For a field that exists already, crdify calls this breaking, because clients may have relied on it being optional.
  const [field] = keywords.required ?? [];
  if (field !== undefined) return !childOf(before, field) && namedField(after, field)?.default !== undefined;
  if (minimum !== undefined || maximum !== undefined)
    return (
      typeOf(before) === "integer" && Object.values(numbersOf(before)).every((end: number) => isWithin(end, keywords))
    );
  if ((pattern ?? minLength ?? maxLength) === undefined) return false;
  if (!/string|any/.test(typeOf(before))) return true;
  const answer = findTextOf(before, {
    notMatching: typeof pattern === "string" ? pattern : undefined,
    max: Number(minLength ?? Infinity) - 1,
    min: Number(maxLength ?? -1) + 1,
  });
  return answer === "undecided" ? answer : answer === "none";
}

const isWithin = (number: number, bound: Schema): boolean => fitsNode(number, bound) === true;
