import { type Input, kebabCase } from "@slipway/core";
import * as cluster from "./inputs/cluster.ts";
import * as crd from "./inputs/crd.ts";
import * as image from "./inputs/image.ts";
import * as provider from "./inputs/provider.ts";
import * as registry from "./inputs/registry.ts";
import * as run from "./inputs/run.ts";
import * as terraform from "./inputs/terraform.ts";
import * as workflow from "./inputs/workflow.ts";

/** Every input, by the name that users see. A name means the same in each step that takes it. */
export const vocabulary: ReadonlyMap<string, Input<unknown>> = new Map(
  Object.entries({ ...run, ...crd, ...cluster, ...image, ...provider, ...registry, ...terraform, ...workflow }).flatMap(
    ([key, input]) => ("shape" in input ? [[kebabCase(key), input] as const] : []),
  ),
);
