import { optional } from "@slipway/core";
import { helmValues, manifests } from "../inputs/cluster.ts";
import { api, crdOutput, crds } from "../inputs/crd.ts";
import { buildContexts, context, dockerfile } from "../inputs/image.ts";
import { parts } from "../inputs/pipeline.ts";
import { providerDirectory } from "../inputs/provider.ts";
import { examples } from "../inputs/terraform.ts";

/** The inputs that say where the parts are. */
export const locationInputs = {
  parts,
  api: optional(api),
  crdOutput,
  crds: optional(crds),
  context,
  buildContexts,
  dockerfile,
  manifests: optional(manifests),
  helmValues,
  providerDirectory: optional(providerDirectory),
  examples: optional(examples),
};
