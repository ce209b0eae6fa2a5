// Gets a release's image and provider.
import { causeOf, gather, resolveInputs } from "@slipway/core";
import { tagOfCommit } from "@slipway/image";
import { formatReference, resolveDigest } from "@slipway/oci";
import { formatPlatform, readRelease } from "@slipway/provider";
import { accessOf, pushInputs } from "@slipway/steps";
import { type Installation, selectFreshBuild, type Tool } from "@slipway/terraform";
import type { Project } from "./project.ts";
import type { Release } from "./release.ts";

interface Build {
  imageRef: string;
  provider?: Installation;
}

/** A release whose build may still be running. */
export interface Candidate extends Project {
  build: Promise<Build>;
}

interface BuildSettings {
  imageSuffix: string;
  /** Set if a release has examples. */
  tool?: Tool;
}

const version = "0.0.0";

const imageSettingsOf = (
  { context: { commit }, isBase }: Release,
  imageSuffix: string,
): Record<string, string | undefined> => ({
  imageSuffix,
  tag: isBase && commit ? tagOfCommit(commit) : undefined,
});

export async function checkBuild({ release, terraform }: Project, { imageSuffix }: BuildSettings): Promise<void> {
  await gather([
    // The base may need no build.
    release.isBase ? undefined : release.check("image-publish", imageSettingsOf(release, imageSuffix)),
    terraform?.address && release.check("provider-build", { version }),
  ]);
}

export async function build(
  { release, terraform }: Project,
  { imageSuffix, tool }: BuildSettings,
  signal: AbortSignal,
): Promise<Build> {
  const getImage = async (): Promise<string> =>
    (await findReleasedImage(release)) ??
    (await release.run("image-publish", imageSettingsOf(release, imageSuffix), signal)).imageRef;
  const getProvider = async (): Promise<Installation | undefined> => {
    const { address } = terraform ?? {};
    if (!address || !tool) return undefined;
    const settings = { version, platforms: formatPlatform(tool.platform) };
    const { artifacts } = await release.run("provider-build", settings, signal);
    return selectFreshBuild(await readRelease([artifacts], { address, version }), tool);
  };
  const [image, provider] = [getImage(), getProvider()];
  await gather<unknown>([image, provider]);
  return { imageRef: await image, provider: await provider };
}

/** The image that was shipped from the base's commit is the truest base. */
async function findReleasedImage({ context, isBase }: Release): Promise<string | undefined> {
  if (!isBase || !context.commit) return undefined;
  const inputs = await resolveInputs(pushInputs, context);
  const { login, ca, plainHttp } = accessOf(inputs);
  const reference = { repository: inputs.image, tag: tagOfCommit(context.commit) };
  let why = "the registry does not have it";
  const digest = await resolveDigest(context, reference, login, { ca, plainHttp }).catch((error: unknown) => {
    why = causeOf(error);
    return undefined;
  });
  const name = formatReference({ ...reference, digest });
  context.log.info(
    digest ? `Using the released image ${name}` : `Building the image from git, not using ${name}: ${why}`,
  );
  return digest && name;
}
