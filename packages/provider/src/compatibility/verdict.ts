// Decides whether a version number fits the changes since the baseline.
import { isDeepStrictEqual } from "node:util";
import { type Finding, isBreaking, type Problem } from "@slipway/core";
import { applyBump, changesNeedingLargerBump, isAllowedBy, type SemverBump, smallestBump } from "./versioning.ts";

export interface Comparison {
  baseline: string;
  version: string;
  /** The changes of the schema. */
  changes: Finding[];
  /** The findings of the upgrade test. A breaking one fails whatever the version is. */
  upgradeFindings: Finding[];
  /** The entries of `allow-provider`. */
  allowances: string[];
  /** In a pull request, the findings that its merge base has too. They fail nothing. */
  inherited?: Finding[];
}

export interface Verdict {
  /** All of them, allowed or not. */
  findings: Finding[];
  /** The smallest bump that the findings need. */
  bump: SemverBump;
  problems: Problem[];
  warnings: string[];
}

export function judgeCompatibility(comparison: Comparison): Verdict {
  const { baseline, version, changes, upgradeFindings, allowances, inherited = [] } = comparison;
  const isInherited = (finding: Finding): boolean => inherited.some((one) => isDeepStrictEqual(one, finding));
  const findings = [...changes, ...upgradeFindings];
  const failedUpgrades = upgradeFindings.filter(isBreaking);
  const isNotAllowed = (finding: Finding): boolean =>
    !isInherited(finding) && !allowances.some((one) => isAllowedBy(one, finding));
  const unused = allowances.filter(
    (one) => !/^(all|true|false)$/.test(one) && !findings.some((finding) => isAllowedBy(one, finding)),
  );
  return {
    findings: findings.map((one) =>
      isBreaking(one) && isInherited(one)
        ? { ...one, message: `${one.message} The merge base has this change too.` }
        : one,
    ),
    bump: smallestBump([...changes, ...failedUpgrades], baseline),
    problems: [
      ...bumpProblems(changes.filter(isNotAllowed), baseline, version),
      ...failedUpgrades.filter(isNotAllowed).map((finding) => ({
        message: describe(finding),
        fix: "Make the provider leave existing resources unchanged, or add upgrade-changes to `allow-provider`.",
      })),
    ],
    warnings: unused.map((one) => `The entry ${one} in \`allow-provider\` matches no change.`),
  };
}

const describe = ({ subject, message }: Finding): string => `${subject}: ${message}`;

function bumpProblems(changes: Finding[], baseline: string, version: string): Problem[] {
  const uncovered = changesNeedingLargerBump(changes, baseline, version);
  if (uncovered.length === 0) return [];
  const needed = smallestBump(uncovered, baseline);
  const worst = uncovered.some(isBreaking) ? uncovered.filter(isBreaking) : uncovered;
  return [
    {
      message: `The version bump from ${baseline} to ${version} is too small: these changes need a ${needed} bump.`,
      evidence: worst.map(describe).join("\n"),
      fix: `Release ${applyBump(baseline, needed)}, or accept the changes with \`allow-provider\`.`,
    },
  ];
}
