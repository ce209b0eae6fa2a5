// The values of `uses:`.
import type { Options } from "./options.ts";
import type { WorkflowStep } from "./yaml.ts";

/** Other people's actions, each by its commit. The version after `#` becomes a comment, which update tools read. */
const pinned = {
  checkout: "actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1",
  go: "actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0",
  cache: "actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5",
  terraform: "hashicorp/setup-terraform@dfe3c3f87815947d99a8997f908cb6525fc44e9e # v4.0.1",
  tofu: "opentofu/setup-opentofu@9d84900f3238fab8cd84ce47d658d25dd008be2f # v1.0.8",
  helm: "azure/setup-helm@1a275c3b69536ee54be43f2070a358922e12c8d4 # v4.3.1",
  kind: "helm/kind-action@ef37e7f390d99f746eb8b610417061a60e82a6cc # v1.14.0",
  ko: "ko-build/setup-ko@d006021bd0c28d1ce33a07e7943d48b079944c8d # v0.9",
};

/** Forgejo looks a bare name up on a host of its own, which has only some of these. */
export function otherAction({ forge }: Options, name: keyof typeof pinned): string {
  return `${forge === "forgejo" ? "https://github.com/" : ""}${pinned[name]}`;
}

export function ownAction({ actions }: Pick<Options, "actions">, step: string): string {
  return actions.replace(/@|$/, (at) => `/actions/${step}${at}`);
}

/** The whole history is needed for the merge base, and to know an image by its commit. */
export function checkoutStep(
  options: Options,
  { withHistory = true, ref }: { withHistory?: boolean; ref?: string } = {},
): WorkflowStep {
  return {
    uses: otherAction(options, "checkout"),
    with: { ref, "fetch-depth": withHistory ? 0 : undefined, "persist-credentials": false },
  };
}
