// Decides what version-bump changes in the examples.
import { relative } from "node:path";
import { type Finding, isWithin, quoted, type Rewrite } from "@slipway/core";
import compare from "semver/functions/compare.js";
import valid from "semver/functions/valid.js";
import { accepts, formatForLock, parseConstraint, raise, type Term } from "./constraints.ts";
import { type Lock, lockOf, relock } from "./lock-file.ts";
import { type Configuration, constraintsOn, editsBySource, type Found, textOf } from "./modules.ts";
import type { Source } from "./syntax.ts";

export interface Folder {
  configuration: Configuration;
  lockFile?: Source;
}

export interface Target {
  address: string;
  version: string;
  /** Files outside it are never changed. */
  project: string;
}

export type Remark = Finding & { file: string; line?: number };

export interface Bump {
  rewrites: Rewrite[];
  /** Entries that can move, once the version's hashes are known. */
  locks: { lockFile: Source; old: Lock; constraints: string }[];
  remarks: Remark[];
}

interface Verdict extends Found {
  before: Term[];
  after: Term[];
  raised?: string;
  reason?: string;
}

export function planBump(folders: Folder[], target: Target): Bump {
  const plans = folders.map((folder) => planFolder(folder, target));
  const remarks = plans.flatMap((plan) => plan.remarks);
  return {
    rewrites: plans.flatMap((plan) => plan.rewrites),
    locks: plans.flatMap((plan) => plan.locks),
    // A module that several examples call is reported once, by its worst effect.
    remarks: [...Map.groupBy(remarks, ({ subject }) => subject).values()].flatMap(
      (same) => same.find(({ severity }) => severity === "breaking") ?? same.slice(0, 1),
    ),
  };
}

function judge(found: Found, { version, project }: Target): Verdict {
  const { literal } = found.entry;
  const before = parseConstraint(literal ?? "") ?? [];
  const left = (reason: string): Verdict => ({ ...found, before, after: before, reason });
  if (literal === undefined || !textOf(found).startsWith('"')) return left("it is not a plain string");
  const outcome = raise(literal, version);
  if ("reason" in outcome) return left(outcome.reason);
  if (outcome.raised === literal) return { ...found, before, after: before };
  if (!isWithin(project, found.source.file)) return left("it is outside the working directory");
  return { ...found, before, after: parseConstraint(outcome.raised) ?? [], raised: outcome.raised };
}

function planFolder({ configuration, lockFile }: Folder, target: Target): Bump {
  const { address, version, project } = target;
  const verdicts = configuration.modules
    .flatMap((module) => constraintsOn(module, address))
    .map((found) => judge(found, target));
  const terms = verdicts.flatMap(({ after }) => after);
  const pins = terms.filter((term) => term.operator === "=" && accepts([term], version));
  const remark = (rule: string, refuses: boolean, file: string, line: number | undefined, message: string): Remark => {
    const path = relative(project, file);
    const subject = line ? `${path}:${line}` : path;
    return { rule, severity: refuses ? "breaking" : "warning", subject, path, message, file, line };
  };

  const remarks = verdicts.flatMap((verdict) => {
    if (!verdict.reason) return [];
    const refuses = !accepts([...pins, ...verdict.after], version);
    const written = verdict.entry.literal === undefined ? textOf(verdict) : quoted(verdict.entry.literal.trim());
    const message = `The constraint ${written} was not raised: ${verdict.reason}.${refuses ? ` It refuses ${version}.` : ""}`;
    return [remark("constraint-left", refuses, verdict.source.file, verdict.entry.line, message)];
  });
  const edits = verdicts.flatMap((one) =>
    one.raised === undefined ? [] : [{ ...one, text: respell(one, one.raised) }],
  );
  const rewrites = [...editsBySource(edits)].map(([{ file, text }, after]) => ({ file, before: text, after }));

  const old = lockOf(lockFile, address);
  if (!lockFile || !old) return { rewrites, remarks, locks: [] };
  const obstacle = accepts(terms, version)
    ? valid(old.version) && compare(old.version, version) > 0 && "that would lower it"
    : `the constraints refuse ${version}`;
  if (obstacle) {
    const message = `The lock stays at ${old.version}: ${obstacle}.`;
    return {
      rewrites,
      remarks: [...remarks, remark("lock-left", false, lockFile.file, undefined, message)],
      locks: [],
    };
  }
  const unseen = configuration.isPartial ? termsOfRemoteModules(old, verdicts, version) : [];
  return { rewrites, remarks, locks: [{ lockFile, old, constraints: formatForLock([...terms, ...unseen]) }] };
}

/** Only the digits change, as JSON may spell the operator with escapes. */
function respell(found: Found, raised: string): string {
  const [from = "", to = ""] = [found.entry.literal, raised].map((text) => /\d\S*/.exec(text ?? "")?.[0]);
  const written = textOf(found);
  const at = written.lastIndexOf(from);
  return at < 0 ? JSON.stringify(raised) : written.slice(0, at) + to + written.slice(at + from.length);
}

function termsOfRemoteModules({ constraints = "" }: Lock, verdicts: Verdict[], version: string): Term[] {
  const local = new Set(verdicts.flatMap(({ before }) => before.map((term) => formatForLock([term]))));
  return (parseConstraint(constraints) ?? []).filter(
    (term) => !local.has(formatForLock([term])) && accepts([term], version),
  );
}

/** Hashes of the same release stay: they may be for platforms that this job did not build. */
export function moveLocks({ locks }: Bump, { address, version }: Target, hashes: string[]): Rewrite[] {
  return locks.map(({ lockFile, old, constraints }) => {
    const isSame =
      old.version === version && old.hashes.some((hash) => hash.startsWith("h1:") && hashes.includes(hash));
    const lock = { version, constraints, hashes: isSame ? [...old.hashes, ...hashes] : hashes };
    return { file: lockFile.file, before: lockFile.text, after: relock(lockFile, address, lock) };
  });
}
