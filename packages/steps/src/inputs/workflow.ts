import { flag, matching, optional, outputFolder, text, verbatim } from "@slipway/core";

export const base = optional(
  text(
    {
      description: "The git ref to compare with.",
      default: {
        says: "the pull request's base, the commit before the push, or in a terminal `origin/HEAD`",
      },
    },
    verbatim,
  ),
);

export const head = optional(
  text(
    {
      description: "The git ref with the changes.",
      default: { says: "the pull request's head, or the working tree" },
    },
    verbatim,
  ),
);

export const githubToken = optional(
  text({ description: "A token for the repository, such as `github.token`.", secret: "value" }, verbatim),
);

export const steps = optional(
  text(
    {
      description: "`toJSON(steps)`, so that the report also shows skipped steps, and failed steps of other actions.",
      oneRun: true,
    },
    // Loaded late, as every step loads this file.
    async (value) => (await import("@slipway/report")).parseWorkflowSteps(value),
  ),
);

export const note = optional(text({ description: "A sentence for the top of the report." }, verbatim));

export const branch = text(
  { description: "The branch to push the changes to. It is replaced.", default: "slipway/version-bump" },
  matching(/^\w[\w./-]*$/, "a branch's name"),
);

export const title = text(
  { description: "The title of the commit and of the pull request.", default: "Use the new release" },
  matching(/^[^\n]+$/, "one line"),
);

export const actions = text(
  {
    description:
      "Where workflows get Slipway: `OWNER/REPO@REF`, or `https://HOST/OWNER/REPO@REF` on Gitea and Forgejo.",
  },
  matching(/^(https?:\/\/[\w.:/-]+\/)?[\w.-]+\/[\w.-]+@[\w./-]+$/, "a repository and a ref, such as OWNER/slipway@v1"),
);

export const workflowsDirectory = optional(
  text(
    {
      description: "The folder for the workflows.",
      default: {
        says: "the repository's `.forgejo/workflows` or `.gitea/workflows` if it has one, or else `.github/workflows`",
      },
    },
    outputFolder,
  ),
);

export const runsOn = text(
  { description: "The label of runners that can reach the cluster and the registries.", default: "ubuntu-latest" },
  matching(/^\w[\w.-]*$/, "a runner's label"),
);

export const overwrite = flag({
  description: "Replace `slipway.yaml`, and the workflows that `init` wrote.",
  oneRun: true,
});
