// Only rendering shows what a chart's values do: a template or a setting may override the ones that were edited.
import { cp, mkdtemp, realpath, writeFile } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import { type Context, isWithin, listed, type Rewrite } from "@slipway/core";
import { sameRepository, splitReference } from "@slipway/oci";
import { type Chart, templateChart } from "./helm-template.ts";
import { type ImageChoice, isReplaced, mentionsIn } from "./image-matcher.ts";
import { nameOf } from "../objects.ts";

/** Renders a copy of the chart with these edits. Returns a message for each place that does not get the new image. */
export async function findOldImages(
  context: Context,
  chart: Chart,
  rewrites: Rewrite[],
  choice: ImageChoice,
): Promise<string[]> {
  const copyOf = async (path: string): Promise<string> => {
    const copy = join(await mkdtemp(join(context.scratch, "chart-")), basename(path));
    await cp(await realpath(path), copy, { recursive: true, dereference: true });
    for (const { file, after } of rewrites.filter((one) => isWithin(path, one.file) && one.before !== one.after))
      await writeFile(join(copy, relative(path, file)), after);
    return copy;
  };
  const copy = { ...chart, path: await copyOf(chart.path), values: await Promise.all(chart.values.map(copyOf)) };
  const { manifests } = await templateChart(context, copy, []);
  const mentions = manifests.flatMap(({ object }) =>
    mentionsIn(object, choice)
      .filter(isReplaced)
      .map(({ text }) => ({ text, name: nameOf(object) })),
  );
  const { image } = choice;
  if (mentions.length === 0)
    return [
      `The rendered chart does not use ${image.repository.name}. Set \`replace-image\` to the repository that the chart uses.`,
    ];

  const older = mentions.filter(({ text }) => {
    const { repository, tag, digest } = splitReference(text.trim());
    return (
      !sameRepository(repository, image.repository) || (digest ? digest !== image.digest : !tag || tag !== image.tag)
    );
  });
  return [...Map.groupBy(older, ({ text }) => text)].map(
    ([text, places]) =>
      `When the chart is rendered, ${listed([...new Set(places.map(({ name }) => name))])} will have ${text}. That image comes from a template, a packaged chart, another value or \`helm-set\`. Change it there.`,
  );
}
