import { type Finding, gather, type Problem } from "@slipway/core";
import { type Cluster, type Crd, crdPath } from "@slipway/kube";
import { type Allowance, allowanceFor, allows } from "./allowances.ts";
import { compareCrds } from "./compare.ts";
import { assessImpact, describeImpact, type Impact } from "./live-objects.ts";
import type { CrdManifest } from "./read.ts";
import { type CrdDifference, formatPath, severities } from "./rules.ts";

export interface Policy {
  allowances: Allowance[];
  /** `data-loss` lets a breaking change pass unless a live object would lose data. */
  refuse: "breaking" | "data-loss";
}

export interface Verdict {
  findings: Finding[];
  /** One for each finding that is breaking and not allowed. */
  problems: Problem[];
}

interface Case {
  difference: CrdDifference;
  file?: string;
  impact?: Impact;
  /** The API server would refuse it, whatever is allowed. */
  isImpossible?: boolean;
}

export function checkAgainstFiles(baseline: CrdManifest[], crds: CrdManifest[], allowances: Allowance[]): Verdict {
  const cases = baseline.flatMap(({ object: before }) => {
    const after = crds.find(({ object }) => object.metadata.name === before.metadata.name);
    return compareCrds(before, after?.object).map((difference) => ({ difference, file: after?.file }));
  });
  return judge(cases, { allowances, refuse: "breaking" });
}

export async function checkAgainstCluster(cluster: Cluster, crds: CrdManifest[], policy: Policy): Promise<Verdict> {
  const casesOf = async ({ object, file }: CrdManifest): Promise<Case[]> => {
    const live = await cluster.find<Crd>(crdPath(object.metadata.name));
    if (!live) return [];
    const differences = compareCrds(live, object);
    const impacts = await assessImpact(cluster, live, differences);
    const isImpossible = ({ rule }: CrdDifference): boolean =>
      /^(stored-version-removed|scope-changed|kind-changed)$/.test(rule);
    return differences.map((difference) => ({
      difference,
      file,
      impact: impacts.get(difference),
      isImpossible: isImpossible(difference),
    }));
  };
  return judge((await gather(crds.map(casesOf))).flat(), policy);
}

function judge(cases: Case[], { allowances, refuse }: Policy): Verdict {
  const verdict: Verdict = { findings: [], problems: [] };
  for (const { difference, file, impact, isImpossible } of cases) {
    const { rule, crd, version, at } = difference;
    // Without its webhook, objects are rewritten unconverted, and no look at them can tell what is lost.
    const losesData =
      rule === "conversion-changed" ||
      (impact?.effect === "lose data" && (impact.hit > 0 || impact.unknown !== undefined));
    const isAccepted =
      !isImpossible && (allowances.some((one) => allows(one, difference)) || (refuse === "data-loss" && !losesData));
    const isWaived = severities[rule] === "breaking" && isAccepted;
    const words = [difference.message, impact && describeImpact(impact), isWaived && "This is allowed."].filter(
      Boolean,
    );
    const finding: Finding = {
      rule,
      severity: isWaived ? "warning" : severities[rule],
      subject: version ? `${crd}/${version}` : crd,
      path: at.length > 0 ? formatPath(at) : "",
      message: words.join(difference.message.includes("\n") ? "\n" : " "),
    };
    verdict.findings.push(finding);
    if (finding.severity === "breaking") {
      verdict.problems.push({
        message: `${finding.subject}: ${finding.message}`,
        file,
        fix: isImpossible ? undefined : `If that is intended, set allow-crd to ${allowanceFor(difference)}`,
      });
    }
  }
  return verdict;
}
