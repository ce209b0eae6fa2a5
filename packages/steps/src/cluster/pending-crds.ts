import type { Context } from "@slipway/core";
import type { Manifest } from "@slipway/kube";

/** The CRDs that a dry run of crd-apply would have changed. In a pipeline, the deploy that follows must count on them. */
export const pendingCrds = new WeakMap<Context["planned"], Manifest[]>();
