// Each of these reaches one target with the user's credentials, and changes nothing.
import { defineStep, Failure, lenient, listed, optional, type Result, silence } from "@slipway/core";
import { readCrds } from "@slipway/crd";
import { connect, deploy, isCrd, isHook, lackingRights, readKubeconfig } from "@slipway/kube";
import { provePush } from "@slipway/oci";
import { checkAdvertisedKey, keysOf, proveWrites, unlockKey } from "@slipway/provider";
import {
  accessOf,
  bucketInputs,
  openBucket,
  openRegistry,
  operatorInputs,
  pushInputs,
  readSources,
  renderSources,
  repositoryOf,
  targetsOf,
  toDeploy,
  tokenInputs,
} from "@slipway/steps";
import {
  crds,
  firstRelease,
  gpgKeyId,
  gpgPassphrase,
  gpgPrivateKey,
  layout,
  manifests,
  parts,
  provider,
  verify,
} from "@slipway/steps/inputs";
import { requireAbsent } from "@slipway/terraform";

const check = { description: "", outputs: {} };
const passed = (summary: string): Result<Record<string, never>> => ({ summary, outputs: {} });

const cluster = defineStep({
  ...check,
  inputs: { ...operatorInputs, parts, manifests: optional(manifests), crds: lenient(crds) },
  needs: { access: (inputs, context) => readKubeconfig(context, inputs.kubeconfig, inputs.kubeContext) },
  async run(inputs, context, { access }) {
    const [cluster, sources, definitions] = await Promise.all([
      connect(context, access),
      inputs.parts.includes("operator") && inputs.manifests
        ? readSources(context, inputs.manifests, inputs)
        : undefined,
      // Before they are generated for the first time, there are none.
      inputs.parts.includes("crds") && inputs.crds ? readCrds(context, inputs.crds).catch(() => []) : [],
    ]);
    const operator = sources
      ? toDeploy(silence, await renderSources(cluster, sources, inputs), inputs.imageRef, inputs)
      : [];
    const isWritten = (name: string): boolean =>
      operator.some(({ object }) => isCrd(object) && object.metadata.name === name);
    const wanted = [...definitions.filter(({ object }) => !isWritten(object.metadata.name)), ...operator];
    const targets = await targetsOf(cluster, wanted, inputs);
    const [{ toRestore, toExplain }] = await Promise.all([
      lackingRights(
        cluster,
        targets.filter(({ object }) => !isCrd(object) && !isHook(object)),
      ),
      deploy(cluster, targets, { dryRun: true }),
    ]);
    if (toRestore.length > 0)
      throw new Failure({
        message: `A rollback would fail: context ${access.name} may not ${listed(toRestore, "or")}.`,
        fix: "Grant its account that.",
      });
    if (toExplain.length > 0)
      context.log.warn(
        `A failed rollout could not be explained: context ${access.name} may not ${listed(toExplain, "or")}.`,
      );
    return passed(`${cluster.server} accepts the manifests`);
  },
});

const push = defineStep({
  ...check,
  inputs: pushInputs,
  needs: { access: accessOf },
  async run(inputs, context, { access }) {
    const { missingProject } = await provePush(context, repositoryOf(inputs), access);
    return passed(
      missingProject
        ? `The Harbor project ${missingProject} will be created`
        : `May push to ${repositoryOf(inputs).name}`,
    );
  },
});

const bucket = defineStep({
  ...check,
  inputs: { provider, ...bucketInputs },
  needs: { store: openBucket },
  async run(inputs, context, { store }) {
    const keys = await keysOf(store, inputs.layout, inputs.provider);
    await Promise.all([store.list(`${keys.root}probe`), proveWrites(context, store, keys, [])]);
    return passed(`May read and write ${store.name}`);
  },
});

/** Not a target of `target-check`, because only the steps that sign are given the key. */
export const signingKeyCheck = defineStep({
  ...check,
  inputs: { provider: optional(provider), layout, verify, gpgPrivateKey, gpgPassphrase, gpgKeyId, ...tokenInputs },
  needs: {
    signer: (inputs, context) =>
      unlockKey(context, { armored: inputs.gpgPrivateKey, passphrase: inputs.gpgPassphrase, id: inputs.gpgKeyId }),
  },
  async run(inputs, context, { signer }) {
    if (inputs.layout === "listing" && inputs.provider)
      await checkAdvertisedKey(context, openRegistry(inputs, context, inputs.provider), signer, inputs.verify);
    return passed(`Key ${signer.id} can sign`);
  },
});

const registryHost = defineStep({
  ...check,
  inputs: { provider, layout, firstRelease, ...tokenInputs },
  needs: {},
  async run(inputs, context) {
    const { host } = inputs.provider;
    const client = openRegistry(inputs, context, inputs.provider);
    try {
      await client.discover();
    } catch (error) {
      if (inputs.layout !== "static") throw error;
      requireAbsent(error, inputs.firstRelease);
      return passed(`${host} answers, and serves no registry yet`);
    }
    // Discovery is often public where the versions need a token.
    await client.versions().catch((error: unknown) => {
      requireAbsent(error, inputs.firstRelease);
    });
    return passed(`${host} is a provider registry`);
  },
});

export const targetChecks = { cluster, push, bucket, "registry-host": registryHost };
