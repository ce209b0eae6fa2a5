import { currentCommit, defineStep, existing, output, UsageError } from "@slipway/core";
import { buildWithBuildx, findBuildx, formatReference, loginFrom, privateDockerConfig } from "@slipway/image";
import {
  buildArgs,
  context,
  dockerfile,
  image,
  imagePlatforms,
  registryPassword,
  registryUsername,
  tag,
} from "../inputs/image.ts";
import { dryRun } from "../inputs/run.ts";

export default defineStep({
  description: "Build the operator's image and push it.",
  inputs: { image, tag, context, dockerfile, imagePlatforms, buildArgs, registryUsername, registryPassword, dryRun },
  outputs: {
    imageRef: output.string("The image as `repository:tag@digest`."),
    digest: output.string("The image's digest."),
  },
  needs: {
    buildx: async (_, context) =>
      findBuildx(
        context,
        await privateDockerConfig({ ...context, scratch: `${context.scratch}/probe` }, "", undefined),
      ),
    login: (inputs) => loginFrom("registry", inputs.registryUsername, inputs.registryPassword),
    recipe: (inputs) => inputs.dockerfile ?? existing("file")("Dockerfile", { directory: inputs.context }),
    async tags(inputs, context) {
      const commit = inputs.tag ? undefined : await currentCommit(context);
      if (inputs.tag ?? commit) return inputs.tag ?? [commit?.slice(0, 12) ?? ""];
      throw new UsageError({
        message: "tag is not set, and there is no git commit to name the image after.",
        fix: "Set tag.",
      });
    },
  },
  async run(inputs, context, { buildx, login, recipe, tags }) {
    const repository = inputs.image;
    const env = await privateDockerConfig(context, repository.registry, login);
    const build = {
      repository,
      tags,
      context: inputs.context,
      dockerfile: recipe,
      platforms: inputs.imagePlatforms,
      buildArgs: inputs.buildArgs,
      push: !inputs.dryRun,
    };
    const digest = await buildWithBuildx(context, { ...buildx, env }, build);
    const imageRef = formatReference({ repository, tag: tags[0], digest });
    return {
      summary: `${inputs.dryRun ? "Dry run: built" : "Pushed"} ${formatReference({ repository, tag: tags[0] })}`,
      outputs: { imageRef, digest: digest ?? "" },
    };
  },
});
