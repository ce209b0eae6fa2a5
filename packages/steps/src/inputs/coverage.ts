import { flag, list, matching, pairs } from "@slipway/core";

export const resourceKinds = pairs({
  description:
    "The kind of each resource whose name does not tell it, such as `acme_task=Job`, `acme_task=Job.batch.example.com/v1` or `acme_token=none`.",
});

export const allowCoverage = list(
  {
    description: "Gaps between the provider and the CRDs to accept, such as `Job:.spec.owner`, or `all`.",
    default: "",
  },
  matching(/^[^:]+(:[^:]+)*$/, "an entry such as Job:.spec.owner"),
);

export const enforceCoverage = flag({
  description:
    "Fail on a new gap that breaks the provider's users. If false, it is a warning. In a pipeline, the default is false.",
  default: "true",
});
