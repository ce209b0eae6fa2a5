import { type Context, Failure } from "@slipway/core";
import type { BuildSecrets } from "./build-secrets.ts";
import { type Order, withImage } from "./build.ts";
import { createProject } from "./harbor.ts";
import { inputsLabel, originLabels } from "./labels.ts";
import { fetchManifest } from "./manifests.ts";
import { isPinned } from "./named-contexts.ts";
import { digestOf, type Manifest } from "./oci.ts";
import { checkPermission, type PushAccess } from "./permission.ts";
import { changeOf, isRelease, type TagChange, type TagState, type Wish } from "./plan.ts";
import { pushContent } from "./push.ts";
import { type Builder, hashInputs, inputsTag, type Sources } from "./recipe.ts";
import type { Repository } from "./reference.ts";
import { openRegistry, type Registry } from "./registry.ts";
import { confirmTag, ImmutableTag, setTag, type Survey, surveyTags } from "./tags.ts";

export interface Publication {
  repository: Repository;
  /** The digest that is reported is the first one's. */
  tags: string[];
  access: PushAccess;
  builder: Builder;
  labels: Record<string, string>;
  secrets: BuildSecrets;
  rebuild: boolean;
  overwrite: boolean;
  dryRun: boolean;
}

export interface Published {
  /** Unknown only in a dry run that had to build. */
  digest?: string;
  reused: boolean;
  changes: { tag: string; change: TagChange }[];
}

export async function publishImage(context: Context, publication: Publication): Promise<Published> {
  const { repository, tags, access, builder, rebuild, overwrite, dryRun } = publication;
  const registry = await openRegistry(context, repository, "pull,push", access);
  const readable = await prepareRepository(registry, publication);
  const sources = await builder.sources();
  warnAboutReuse(context, sources);
  const wish = { inputs: hashInputs(builder.recipe, sources), rebuild, overwrite };
  const survey: Survey = readable ? await surveyTags(registry, wish, tags) : { states: tags.map((tag) => ({ tag })) };

  if (survey.reuse) {
    context.log.info(`The registry has an image from the same inputs: ${survey.reuse}`);
    if (dryRun) return { reused: true, digest: survey.reuse, changes: changesOf(wish, survey.states, survey.reuse) };
    const manifest = await fetchManifest(registry, survey.reuse);
    if (!manifest) throw new Failure({ message: `${survey.reuse} is no longer in the registry.`, fix: "Set rebuild." });
    if (!survey.kept) await keepForReuse(registry, wish, manifest);
    return { reused: true, ...(await applyTags(registry, wish, survey.states, manifest)) };
  }

  const order = await orderFor(registry, publication, sources, wish);
  return withImage(context, order, async (image) => {
    if (dryRun) return { reused: false, changes: changesOf(wish, survey.states, undefined) };
    context.log.info(`Pushing to ${repository.name}`);
    const manifest = await pushContent(registry, image);
    await keepForReuse(registry, wish, manifest);
    // Another job may have released the same version during the build.
    const { states } = await surveyTags(registry, wish, tags);
    return { reused: false, ...(await applyTags(registry, wish, states, manifest)) };
  });
}

/** Proves the right to push. False if the repository's project is still missing, as it stays in a dry run. */
async function prepareRepository(registry: Registry, { access, dryRun }: Publication): Promise<boolean> {
  const { missingProject } = await checkPermission(registry, access.createProject ?? false);
  if (missingProject === undefined) return true;
  if (dryRun) {
    registry.context.log.info(`The private Harbor project ${missingProject} would be created.`);
    return false;
  }
  await createProject(registry, missingProject);
  await checkPermission(registry, false);
  return true;
}

function warnAboutReuse({ log }: Context, { files, named = [] }: Sources): void {
  const holdsGit = (paths: string[][]): boolean => paths.some(([path]) => path === ".git/HEAD");
  if (holdsGit(files))
    log.warn("The build context holds .git, so no other checkout can reuse this image. Add .git to .dockerignore.");
  for (const one of named) {
    if (holdsGit(one.files))
      log.warn(
        `The build context ${one.name} holds .git, so no other checkout can reuse this image. Name a folder without it, or with the builder docker, add .git to that folder's .dockerignore.`,
      );
    if (!isPinned(one))
      log.warn(
        `Only the address of the build context ${one.name} is in the hash, so an older image is reused when its content changes. Name a digest or a commit, or set rebuild.`,
      );
  }
}

async function orderFor(registry: Registry, publication: Publication, sources: Sources, wish: Wish): Promise<Order> {
  const { repository, access, builder, secrets, labels, dryRun } = publication;
  return {
    builder,
    sources,
    secrets,
    access: { registry: repository.registry, login: registry.login, ca: access.ca },
    labels: { ...(await originLabels(registry.context)), ...labels, [inputsLabel]: wish.inputs },
    exportCache: !dryRun,
    pull: wish.rebuild,
  };
}

async function keepForReuse(registry: Registry, { inputs }: Wish, manifest: Manifest): Promise<void> {
  try {
    await setTag(registry, inputsTag(inputs), manifest);
  } catch (error) {
    if (!(error instanceof ImmutableTag)) throw error;
    registry.context.log.warn(
      `${error.message} Later runs will reuse that one. Exempt inputs-* from the registry's immutability rule.`,
    );
  }
}

function changesOf(wish: Wish, states: TagState[], digest: string | undefined): Published["changes"] {
  return states.map((state) => ({ tag: state.tag, change: changeOf(wish, state, digest) }));
}

async function applyTags(
  registry: Registry,
  wish: Wish,
  states: TagState[],
  manifest: Manifest,
): Promise<Omit<Published, "reused">> {
  const digest = digestOf(manifest.bytes);
  const changes = changesOf(wish, states, digest);
  // Releases first, so that `latest` stays where it is if one of them is refused.
  for (const { tag, change } of changes.toSorted((a, b) => Number(isRelease(b.tag)) - Number(isRelease(a.tag)))) {
    if (change !== "unchanged") await setTag(registry, tag, manifest);
  }
  return { changes, digest: await confirmTag(registry, states[0]?.tag ?? digest, digest, wish.inputs) };
}
