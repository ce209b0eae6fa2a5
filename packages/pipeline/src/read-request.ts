import { relative } from "node:path";
import {
  type Context,
  type Environment,
  lookUp,
  type Problem,
  resolveInputs,
  UsageError,
  type Values,
} from "@slipway/core";
import { crdOutput } from "@slipway/steps/inputs";
import { hasTerraformFiles } from "@slipway/terraform";
import type { Request } from "./decisions.ts";
import type { planInputs } from "./inputs.ts";
import { areCommitted, readPromotion } from "./read-promotion.ts";
import { applyEvent } from "./pull-request-event.ts";

/** Go's names for the systems and processors that Node names differently. */
const goNames: Record<string, string> = { win32: "windows", x64: "amd64", ia32: "386", ppc64: "ppc64le" };

export async function readRequest(inputs: Values<typeof planInputs>, context: Context): Promise<Request> {
  const { mode } = inputs;
  if (mode === "destroy")
    throw new UsageError({ message: "`mode`: A pipeline does not destroy.", fix: "Use the step terraform-apply." });
  const written = (name: string): string | undefined => lookUp(name, context.sources)?.text;
  const foundExamples = await hasTerraformFiles(inputs.examples ?? []);
  const lacksExamples = inputs.parts.includes("examples") && !foundExamples && inputs.allowNoExamples;
  if (lacksExamples) context.log.warn("The project has no Terraform examples, so no example is run.");
  if (inputs.version !== undefined && !inputs.parts.includes("provider"))
    context.log.info("The provider is not selected, so `version` is not built or published.");
  const baseline = written("baseline") ?? "cluster";
  if (inputs.checksOnly && inputs.parts.includes("crds") && baseline !== "cluster" && inputs.mergeBase === undefined)
    context.log.warn("With `checks-only`, the CRDs are not compared with `baseline`. Set `merge-base` to a commit.");
  if (inputs.releaseBranch !== undefined) requireRelease(inputs, context.env);
  const promoteFrom = readPromotion(inputs, context);
  const request = {
    ...inputs,
    mode,
    parts: inputs.parts.filter((part) => part !== "examples" || !lacksExamples),
    image: inputs.image?.name,
    promoteFrom,
    crdsAreCommitted: promoteFrom !== undefined && (await areCommitted(context, inputs.crdOutput)),
    foundExamples,
    crdsAreHandWritten: written("crds") !== undefined && written("api") === undefined && !inputs.api?.length,
    hostPlatform: [process.platform, process.arch].map((name) => goNames[name] ?? name).join("/"),
    crds: await findCrds(context),
    refuseCrd: written("refuse-crd"),
    imageSuffix: written("image-suffix"),
    platforms: written("platforms"),
    allowCrd: written("allow-crd"),
    allowProvider: written("allow-provider"),
    allowDataLoss: written("allow-data-loss"),
  };
  return inputs.fromEvent ? applyEvent(request, context) : request;
}

/** Where the stages read the CRDs from. */
export async function findCrds(context: Context): Promise<string> {
  const written = lookUp("crds", context.sources)?.text;
  return written ?? (relative(context.directory, (await resolveInputs({ crdOutput }, context)).crdOutput) || ".");
}

function requireRelease({ releaseBranch = "", parts, version }: Values<typeof planInputs>, env: Environment): void {
  if (env.GITHUB_REF !== `refs/heads/${releaseBranch}`)
    throw new UsageError({
      message: `A release is made from ${releaseBranch}, but this workflow runs on ${env.GITHUB_REF || "no branch"}.`,
      fix: `Start it again, and select the branch ${releaseBranch}.`,
    });
  if (parts.includes("provider") && version === undefined)
    throw new UsageError({
      message: "The provider is selected for this release, but `version` is empty, so nothing would be published.",
      fix: "Set `version` to patch, minor, major or a version, or do not select the provider.",
    });
}

/** For a check that has failed, perhaps on a part that the repository does not have. */
export function partsHint({ sources }: Context): Problem[] {
  if (lookUp("parts", sources)) return [];
  return [
    {
      message: "`parts` is not set, so the CRDs, the operator, the provider and the examples are all expected.",
      fix: "If the repository has only some of them, name those, as in `parts: [crds, operator]`. `slipway init` writes that setting.",
    },
  ];
}
