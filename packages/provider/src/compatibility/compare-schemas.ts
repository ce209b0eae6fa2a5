// What a new schema means for configurations and states that were written for the old one.
import { isDeepStrictEqual } from "node:util";
import type { Finding } from "@slipway/core";
import type { Attribute, Block, ProviderSchema } from "./schema.ts";

type Change = Omit<Finding, "subject">;

/** An attribute or a nested block, in the terms that the two share. */
interface Member extends Omit<Attribute, "nested_type" | "type"> {
  noun: "attribute" | "block";
  /** Such as `string` or `list(object)`. */
  type: string;
  min?: number;
  max?: number;
  members: Map<string, Member>;
}

const typeOfNesting = (mode: string): string => (/^(single|group)$/.test(mode) ? "object" : `${mode}(object)`);

/** An object type's fields are members too, so that one that is added or removed is named. */
function shapeOfType(type: unknown, usage: Attribute): Pick<Member, "type" | "members"> {
  if (!Array.isArray(type)) return { type: String(type), members: new Map() };
  const [kind, inner, optional = []] = type as [string, unknown, string[]?];
  if (kind === "tuple") return { type: `tuple(${JSON.stringify(inner)})`, members: new Map() };
  if (kind !== "object") {
    const element = shapeOfType(inner, usage);
    return { ...element, type: `${kind}(${element.type})` };
  }
  // Whoever sets an object must give all its fields.
  const field = (name: string): Attribute =>
    !usage.required && !usage.optional
      ? { computed: true }
      : optional.includes(name)
        ? { optional: true }
        : { required: true };
  const fields = Object.entries(inner as Record<string, unknown>).map(
    ([name, own]) => [name, { ...field(name), type: own }] as const,
  );
  return { type: "object", members: membersOf({ attributes: Object.fromEntries(fields) }) };
}

function membersOf({ attributes = {}, block_types: blocks = {} }: Block): Map<string, Member> {
  const members = new Map<string, Member>();
  for (const [name, { nested_type: nested, type, ...traits }] of Object.entries(attributes)) {
    const shape = nested
      ? { type: typeOfNesting(nested.nesting_mode), members: membersOf(nested) }
      : shapeOfType(type, traits);
    members.set(name, { noun: "attribute", ...traits, ...shape });
  }
  for (const [name, { nesting_mode: mode, block, min_items: min = 0, max_items: max }] of Object.entries(blocks)) {
    const usage = { required: min > 0, optional: min === 0, deprecated: block.deprecated };
    members.set(name, { noun: "block", type: typeOfNesting(mode), ...usage, min, max, members: membersOf(block) });
  }
  return members;
}

/** Each name of either side, in order, with what each side has under it. */
function pairByName<T>(
  before: Iterable<[string, T]>,
  after: Iterable<[string, T]>,
): [string, T | undefined, T | undefined][] {
  const [old, next] = [new Map(before), new Map(after)];
  return [...new Set([...old.keys(), ...next.keys()])].sort().map((name) => [name, old.get(name), next.get(name)]);
}

function compareMembers(before: Map<string, Member>, after: Map<string, Member>, parent: string): Change[] {
  return pairByName(before, after).flatMap(([name, old, next]): Change[] => {
    const path = parent ? `${parent}.${name}` : name;
    if (old && next) return compareMember(old, next, path);
    if (!next) return [{ rule: "attribute-removed", severity: "breaking", path, message: `${path} was removed.` }];
    return next.required
      ? [{ rule: "required-added", severity: "breaking", path, message: `${path} is new, and is required.` }]
      : [{ rule: "attribute-added", severity: "info", path, message: `${path} is new.` }];
  });
}

function compareMember(old: Member, next: Member, path: string): Change[] {
  const change = (rule: string, severity: Change["severity"], what: string): Change => ({
    rule,
    severity,
    path,
    message: `${path} ${what}.`,
  });
  if (old.noun !== next.noun)
    return [change("type-changed", "breaking", `changed from ${old.noun} to ${next.noun} syntax`)];
  if (old.type !== next.type) return [change("type-changed", "breaking", `changed from ${old.type} to ${next.type}`)];

  const [wasSettable, isSettable] = [old, next].map(({ required, optional }) => Boolean(required) || Boolean(optional));
  const gained = (trait: "required" | "sensitive" | "deprecated" | "write_only"): boolean =>
    !old[trait] && Boolean(next[trait]);
  const [oldMax, nextMax] = [old.max || Infinity, next.max || Infinity];
  const isNarrower = nextMax < oldMax || (Boolean(old.required) && (next.min ?? 0) > (old.min ?? 0));
  const changes = [
    gained("required") && change("made-required", "breaking", "is now required"),
    wasSettable && !isSettable && change("made-read-only", "breaking", "can no longer be set"),
    gained("write_only") && change("made-write-only", "breaking", "is now write-only, and reads as null"),
    isNarrower &&
      change("count-narrowed", "breaking", `now takes ${next.min ?? 0} to ${next.max || "any number of"} blocks`),
    gained("sensitive") &&
      change("made-sensitive", "warning", "is now sensitive, so outputs that use it must also be sensitive"),
    old.sensitive &&
      !next.sensitive &&
      change("no-longer-sensitive", "warning", "is no longer sensitive, and will show in plans"),
    old.computed &&
      !next.computed &&
      next.optional &&
      change("no-longer-computed", "warning", "is no longer computed when it is left out"),
    gained("deprecated") && change("deprecated", "info", "is deprecated"),
    next.optional && !old.optional && change("made-optional", "info", "is now optional"),
    !isNarrower && nextMax > oldMax && change("count-widened", "info", "now takes more blocks"),
  ];
  return [...changes.filter((one) => typeof one === "object"), ...compareMembers(old.members, next.members, path)];
}

const kinds = [
  { key: "resource_schemas", noun: "resource", prefix: "" },
  { key: "data_source_schemas", noun: "data source", prefix: "data." },
  { key: "ephemeral_resource_schemas", noun: "ephemeral resource", prefix: "ephemeral." },
] as const;

function addedOrRemoved(noun: string, isThere: boolean): Change {
  const rule = `${noun.replace(" ", "-")}-${isThere ? "added" : "removed"}`;
  return {
    rule,
    severity: isThere ? "info" : "breaking",
    path: "",
    message: `The ${noun} ${isThere ? "is new" : "was removed"}.`,
  };
}

type Versioned = NonNullable<ProviderSchema["provider"]>;

function compareBlocks(old: Versioned = {}, next: Versioned = {}): Change[] {
  const changes = compareMembers(membersOf(old.block ?? {}), membersOf(next.block ?? {}), "");
  if ((next.version ?? 0) < (old.version ?? 0))
    changes.push({
      rule: "state-version-lowered",
      severity: "breaking",
      path: "",
      message: "Its schema version went down, so existing state cannot be read.",
    });
  if (next.block?.deprecated && !old.block?.deprecated)
    changes.push({ rule: "deprecated", severity: "info", path: "", message: "It is deprecated." });
  return changes;
}

export function compareSchemas(before: ProviderSchema, after: ProviderSchema): Finding[] {
  const withSubject = (subject: string, changes: Change[]): Finding[] =>
    changes.map(({ rule, severity, path, message }) => ({ rule, severity, subject, path, message }));
  const blocks = kinds.flatMap(({ key, noun, prefix }) =>
    pairByName(Object.entries(before[key] ?? {}), Object.entries(after[key] ?? {})).flatMap(([name, old, next]) =>
      withSubject(prefix + name, old && next ? compareBlocks(old, next) : [addedOrRemoved(noun, next !== undefined)]),
    ),
  );
  const changedSignature: Change = {
    rule: "type-changed",
    severity: "breaking",
    path: "",
    message: "Its parameters or its result changed type.",
  };
  const functions = pairByName(Object.entries(before.functions ?? {}), Object.entries(after.functions ?? {})).flatMap(
    ([name, old, next]) =>
      isDeepStrictEqual(old, next)
        ? []
        : withSubject(`function.${name}`, [
            old && next ? changedSignature : addedOrRemoved("function", next !== undefined),
          ]),
  );
  return [...withSubject("provider", compareBlocks(before.provider, after.provider)), ...blocks, ...functions];
}
