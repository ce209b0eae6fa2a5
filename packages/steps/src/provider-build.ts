import { basename, join } from "node:path";
import { count, defineStep, findGo, listed, mebibyte, output, UsageError } from "@slipway/core";
import {
  buildZips,
  checkPlatforms,
  chooseCgo,
  compile,
  defaultPlatforms,
  devOverrides,
  fileNames,
  formatAddress,
  formatPlatform,
  hostPlatform,
  installForDevelopment,
  isCgoWanted,
  noteBuild,
  parsePlatform,
  protocolsOf,
  removeOthers,
  requireMainPackage,
} from "@slipway/provider";
import {
  artifacts,
  buildTags,
  devDirectory,
  ldflags,
  ownArtifacts,
  platforms,
  provider,
  providerDirectory,
  version,
} from "./inputs/provider.ts";

export default defineStep({
  description: "Cross-build the Terraform provider into reproducible zips.",
  inputs: { provider, providerDirectory, version, platforms, artifacts, devDirectory, ldflags, buildTags },
  outputs: {
    artifacts: output.string("The folder that holds the zips."),
    version: output.string("The version, without a `v`."),
    zipHashes: output.string("The SHA-256 of each zip, between commas, for the steps that check and publish them."),
  },
  needs: {
    go: (_, context) => findGo(context),
    source: (inputs) => requireMainPackage(inputs.providerDirectory),
    protocols: (inputs) => protocolsOf(inputs.providerDirectory),
    async targets(inputs, context) {
      const go = await findGo(context);
      if (inputs.platforms) return checkPlatforms(context, go, inputs.platforms);
      return inputs.devDirectory ? [await hostPlatform(context, go)] : defaultPlatforms.map(parsePlatform);
    },
    folder({ artifacts: [folder, another] }) {
      if (folder === undefined || another) throw new UsageError("artifacts: A build writes to one folder.");
      return folder;
    },
  },
  async run(inputs, context, { go, protocols, targets, folder }) {
    const { provider: address, version } = inputs;
    const source = { go, directory: inputs.providerDirectory, tags: inputs.buildTags };
    const cgo = await chooseCgo(context, source, targets);
    const build = { ...source, address, version, ldflags: inputs.ldflags, cgo };
    const built = await buildZips(context, build, targets, protocols, folder);
    const packages = built.map(({ zip, sha256 }) => ({ name: basename(zip), file: zip, sha256 }));
    await noteBuild(context, { address, version, packages });
    // Left there, an earlier build's zips would be published with these.
    if (folder === ownArtifacts(context))
      await removeOthers(
        folder,
        address,
        [...built.map(({ zip }) => zip), join(folder, fileNames(address, version).manifest)],
        /^_/,
      );

    if (inputs.devDirectory) {
      const host = await hostPlatform(context, go);
      const binary =
        built.find(({ platform }) => formatPlatform(platform) === formatPlatform(host))?.binary ??
        (await compile(context, { ...build, cgo: await chooseCgo(context, source, [host]) }, host));
      await installForDevelopment(build, host, binary, inputs.devDirectory);
      context.log.info(
        `To use this build, put this in ~/.terraformrc:\n\n${devOverrides(formatAddress(address), inputs.devDirectory)}\n`,
      );
    }
    const withCgo = isCgoWanted(context) ? `; with cgo: ${listed([...cgo.keys()]) || "none"}` : "";
    return {
      summary: `Built ${version} for ${count(built.length, "platform")}${withCgo}`,
      outputs: { artifacts: folder, version, zipHashes: built.map(({ sha256 }) => sha256).join() },
      table: [
        ["Platform", "Size", "Zip"],
        ...built.map(({ platform, size, zip }) => [
          formatPlatform(platform),
          `${(size / mebibyte).toFixed(1)} MiB`,
          zip,
        ]),
      ],
    };
  },
});
