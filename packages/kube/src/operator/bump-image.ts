import { type Context, findTool, problemsOf, UsageError } from "@slipway/core";
import { findOldImages } from "../manifests/chart-images.ts";
import { type ImageEdits, planImageEdits } from "../manifests/image-edits.ts";
import { findChart, readManifestFiles } from "../manifests/manifest-files.ts";
import { imageChoiceOf, type ImageSettings } from "./prepare.ts";
import { type ChartSettings, chartOf } from "./sources.ts";

/** Returns the edits that set `image-ref` in the manifests. It writes no file. */
export async function bumpImage(
  context: Context,
  settings: ChartSettings & ImageSettings & { manifests?: string[] },
): Promise<ImageEdits> {
  const { imageRef, manifests, helmValues } = settings;
  if (!imageRef) return { rewrites: [], left: [] };
  if (!manifests) throw new UsageError("`image-ref` is set, but `manifests` is not set.");
  const choice = await imageChoiceOf(context, imageRef, settings);
  const { rewrites, left } = planImageEdits(await readManifestFiles(manifests, helmValues), choice);
  for (const path of manifests.flatMap((one) => findChart(one) ?? [])) {
    const messages = await findTool("helm", context, "")
      .then((helm) => findOldImages(context, chartOf({ path, helm }, settings, "default"), rewrites, choice))
      .catch((error: unknown) => {
        if (!(error instanceof UsageError)) throw error;
        const { message = "", evidence = "" } = problemsOf(error)[0] ?? {};
        return [`Slipway cannot check that the chart now uses the new image: ${message} ${evidence}`.trim()];
      });
    left.push(...messages.map((message) => ({ file: path, message })));
  }
  return { rewrites, left };
}
