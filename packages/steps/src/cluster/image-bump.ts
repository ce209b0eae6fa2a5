import { optional } from "@slipway/core";
import { manifests } from "../inputs/cluster.ts";
import { chartInputs, imageChoiceInputs } from "./operator-inputs.ts";

export { bumpImage } from "@slipway/kube";

export const imageBumpInputs = { ...imageChoiceInputs, manifests: optional(manifests), ...chartInputs };
