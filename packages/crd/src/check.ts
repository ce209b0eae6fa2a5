import { type Finding, gather, type Problem } from "@slipway/core";
import { type Cluster, conversionWebhookOf, type Crd, crdPath, hasNoObjects, isServiceMissing } from "@slipway/kube";
import { findAdditions } from "./additions.ts";
import { type Allowance, allowanceFor, allows } from "./allowances.ts";
import { compareCrds } from "./compare.ts";
import { assessImpact, describeImpact, type Impact, losesData } from "./live-objects.ts";
import type { CrdManifest } from "./read.ts";
import { type CrdDifference, formatPath, type Rule, severities } from "./rules.ts";

export interface Policy {
  allowances: Allowance[];
  /** If set, only these accept a change that loses data in live objects. */
  lossAllowances?: Allowance[];
  /** `data-loss` lets a breaking change pass unless a live object would lose data. */
  refuse: "breaking" | "data-loss";
}

export interface CheckResult {
  findings: Finding[];
  /** One for each finding that is breaking and not allowed. */
  problems: Problem[];
  /** How many breaking changes were let through. Their findings are warnings. */
  allowed: number;
  /** New CRDs, versions and fields. */
  additions: Finding[];
}

interface Case {
  difference: CrdDifference;
  file?: string;
  impact?: Impact;
  /** The API server would refuse it, even if `allow-crd` allows it. */
  isImpossible?: boolean;
  /** Why the change does no harm on this cluster. */
  whyHarmless?: string;
}

export function checkAgainstFiles(baseline: CrdManifest[], crds: CrdManifest[], allowances: Allowance[]): CheckResult {
  const cases = baseline.flatMap(({ object: before }) => {
    const after = crds.find(({ object }) => object.metadata.name === before.metadata.name);
    return compareCrds(before, after?.object).map((difference) => ({ difference, file: after?.file }));
  });
  const additions = crds.flatMap(({ object }) =>
    findAdditions(baseline.find((old) => old.object.metadata.name === object.metadata.name)?.object, object),
  );
  return { ...applyPolicy(cases, { allowances, refuse: "breaking" }), additions };
}

export async function checkAgainstCluster(cluster: Cluster, crds: CrdManifest[], policy: Policy): Promise<CheckResult> {
  const lives = await gather(crds.map(({ object }) => cluster.find<Crd>(crdPath(object.metadata.name))));
  const casesOf = async ({ object, file }: CrdManifest, index: number): Promise<Case[]> => {
    const live = lives[index];
    if (!live) return [];
    const differences = compareCrds(live, object);
    const has = (rule: Rule): boolean => differences.some((one) => one.rule === rule);
    const webhook = conversionWebhookOf(live);
    const [impacts, isEmpty, isWebhookMissing] = await Promise.all([
      assessImpact(cluster, live, differences),
      has("stored-version-removed") && hasNoObjects(cluster, live),
      has("conversion-changed") && webhook && conversionWebhookOf(object) && isServiceMissing(cluster, webhook),
    ]);
    return differences.map((difference): Case => {
      const { rule, version = "" } = difference;
      if (rule === "stored-version-removed" && isEmpty) {
        const isServed = live.spec.versions.some((one) => one.name === version && one.served);
        const message = `Version ${version} is removed.${isServed ? " Clients that still use it will fail." : ""}`;
        return { difference: { ...difference, message }, file, whyHarmless: "The CRD has no objects." };
      }
      return {
        difference,
        file,
        impact: impacts.get(difference),
        isImpossible: /^(stored-version-removed|scope-changed|kind-changed)$/.test(rule),
        whyHarmless: rule === "conversion-changed" && isWebhookMissing ? "The old Service does not exist." : undefined,
      };
    });
  };
  const additions = crds.flatMap(({ object }, index) => findAdditions(lives[index], object));
  return { ...applyPolicy((await gather(crds.map(casesOf))).flat(), policy), additions };
}

function applyPolicy(cases: Case[], { allowances, lossAllowances, refuse }: Policy): Omit<CheckResult, "additions"> {
  const result: Omit<CheckResult, "additions"> = { findings: [], problems: [], allowed: 0 };
  for (const { difference, file, impact, isImpossible, whyHarmless } of cases) {
    const { rule, crd, version, at } = difference;
    // Without the webhook, objects are rewritten without conversion, and reading them does not show what is lost.
    const isLoss = rule === "conversion-changed" || losesData(impact);
    // Any change is breaking on a cluster where it drops data.
    const severity = losesData(impact) ? "breaking" : severities[rule];
    const [input, accepting] =
      isLoss && lossAllowances ? ["allow-data-loss", lossAllowances] : ["allow-crd", allowances];
    const isAccepted =
      !isImpossible &&
      (whyHarmless !== undefined ||
        accepting.some((one) => allows(one, difference)) ||
        (refuse === "data-loss" && !isLoss));
    const isAllowed = severity === "breaking" && isAccepted;
    // The steps are a list with one item per line.
    const hasMigrationSteps = rule === "stored-version-removed" && whyHarmless === undefined;
    const words = [
      difference.message,
      impact && describeImpact(impact),
      isAllowed && (whyHarmless ?? "This change is allowed."),
    ].filter(Boolean);
    const finding: Finding = {
      rule,
      severity: isAllowed ? "warning" : severity,
      subject: version ? `${crd}/${version}` : crd,
      path: at.length > 0 ? formatPath(at) : "",
      message: words.join(hasMigrationSteps ? "\n" : " "),
    };
    result.findings.push(finding);
    if (isAllowed) result.allowed += 1;
    if (finding.severity === "breaking") {
      result.problems.push({
        message: `${finding.subject}: ${finding.message}`,
        file,
        fix: isImpossible ? undefined : `If that is intended, set \`${input}\` to ${allowanceFor(difference)}`,
      });
    }
  }
  return result;
}
