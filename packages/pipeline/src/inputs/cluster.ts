import {
  duration,
  firstExisting,
  flag,
  list,
  matching,
  optional,
  pathOrContent,
  paths,
  text,
  verbatim,
} from "@slipway/core";

export const kubeconfig = optional(
  text(
    {
      description: "The kubeconfig: its path, its content, or its content in base64.",
      default: { says: "`KUBECONFIG`, or `~/.kube/config`" },
      secret: "content",
    },
    pathOrContent,
  ),
);

export const kubeContext = optional(
  text({ description: "The kubeconfig's context to use, if not its current one." }, verbatim),
);

export const manifests = list(
  {
    description: "The operator's manifests: files, folders, globs or kustomize folders.",
    default: firstExisting("deployments/k8s", "config/default"),
  },
  paths,
);

export const namespace = optional(
  text(
    {
      description:
        "The namespace of objects that name none, if not the context's. An object that names another is refused.",
    },
    matching(/^[a-z\d]([-a-z\d]{0,61}[a-z\d])?$/, "a namespace: up to 63 lower-case letters, digits and inner dashes"),
  ),
);

export const pullSecret = optional(
  text(
    { description: "The pull secret that the pods are made to reference. With a login, it is created or updated." },
    matching(
      /^[a-z\d]([-.a-z\d]{0,251}[a-z\d])?$/,
      "a Secret's name: lower-case letters, digits, inner dashes and dots",
    ),
  ),
);

export const pullUsername = optional(text({ description: "The user that the cluster pulls the image as." }, verbatim));

export const pullPassword = optional(
  text({ description: "The password or token of `pull-username`.", secret: "value" }, verbatim),
);

export const rolloutTimeout = text(
  { description: "How long a rollout may take, such as `180`, `90s` or `5m`.", default: "180s" },
  duration,
);

export const rollback = flag({
  description: "When the rollout fails, restore the objects that were updated. The step still fails.",
  default: "true",
});

export const rollbackTimeout = optional(
  text({ description: "How long the rollback may take.", default: { says: "`rollout-timeout`" } }, duration),
);
