import { existing, firstExisting, flag, optional, text } from "@slipway/core";

export const workingDirectory = text(
  { description: "The project's folder, which all relative paths start from.", default: ".", oneRun: true },
  existing("folder"),
);

export const config = optional(
  text(
    {
      description: "The settings file. Each environment has its own.",
      default: firstExisting("slipway.yaml", "slipway.yml"),
      oneRun: true,
    },
    existing("file"),
  ),
);

export const dryRun = flag({
  description: "Check everything and say what would change, but change nothing.",
  oneRun: true,
});
