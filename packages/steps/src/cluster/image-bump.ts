import { type Context, findTool, optional, problemsOf, UsageError, type Values } from "@slipway/core";
import { chartAt, type ImageEdits, imagesLeftIn, pointAtImage, readManifestFiles } from "@slipway/kube";
import { manifests } from "../inputs/cluster.ts";
import { chartInputs, chartWith } from "./operator-manifests.ts";
import { imageChoiceInputs, imageChoiceOf } from "./operator-targets.ts";

export const imageBumpInputs = { ...imageChoiceInputs, manifests: optional(manifests), ...chartInputs };

/** The edits that write `image-ref` into the manifests. Nothing is written yet. */
export async function bumpImage(context: Context, inputs: Values<typeof imageBumpInputs>): Promise<ImageEdits> {
  if (!inputs.imageRef) return { rewrites: [], left: [] };
  if (!inputs.manifests) throw new UsageError("manifests is not set, and image-ref needs it.");
  const choice = imageChoiceOf(inputs.imageRef, inputs);
  const { rewrites, left } = pointAtImage(await readManifestFiles(inputs.manifests, inputs.helmValues), choice);

  for (const path of inputs.manifests.flatMap((one) => chartAt(one) ?? [])) {
    const messages = await findTool("helm", context, "")
      .then((helm) => imagesLeftIn(context, chartWith({ path, helm }, inputs, "default"), rewrites, choice))
      .catch((error: unknown) => {
        if (!(error instanceof UsageError)) throw error;
        const { message = "", evidence = "" } = problemsOf(error)[0] ?? {};
        return [`Whether the chart now gives the new image is not known: ${message} ${evidence}`.trim()];
      });
    left.push(...messages.map((message) => ({ file: path, message })));
  }
  return { rewrites, left };
}
