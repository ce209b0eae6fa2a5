import { existing, firstExisting, list, oneOf, pairs, paths, text, verbatim } from "@slipway/core";

export const examples = list(
  {
    description: "Terraform folders, or globs. A folder without `.tf` files stands for its subfolders.",
    default: firstExisting("examples"),
  },
  paths,
);

export const mode = text(
  { description: "`plan`, `apply` or `destroy`.", default: "apply", oneRun: true },
  oneOf("plan", "apply", "destroy"),
);

export const terraform = text(
  { description: "The program to run: `terraform`, `tofu` or a path.", default: "terraform" },
  verbatim,
);

export const terraformEnv = pairs({
  description: "Environment for Terraform and its providers, such as an API token.",
  secret: "value",
});

export const varFiles = list({ description: "Files of variables, for every example.", default: "" }, existing("file"));
