import { optional } from "@slipway/core";
import { parseVersionOrStep } from "@slipway/provider";
import { version } from "../inputs/provider.ts";

/** `version`, for the steps that can work one out. */
export const versionOrStep = optional({
  ...version,
  description: `${version.description} Here also \`patch\`, \`minor\` or \`major\`, from the last published one. Without it, the build is not for release.`,
  parse: parseVersionOrStep,
});
