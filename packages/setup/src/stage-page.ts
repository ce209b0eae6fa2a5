// docs/stages.md: the stage table, for readers.
import { kebabCase } from "@slipway/core";
import { type Stage, stages, wiresOf } from "@slipway/pipeline";

const code = (text: string): string => `\`${text}\``;

function waitsFor(stage: Stage, id: string): boolean {
  return stages.some((other) => stage.after.includes(other.id) && (other.id === id || waitsFor(other, id)));
}

/** Without the stages that it waits for through another one. */
function directWaits(stage: Stage): string[] {
  const earlier = stages.filter(({ id }) => stage.after.includes(id));
  return stage.after.filter((id) => !earlier.some((other) => waitsFor(other, id)));
}

function describeSettings({ settings }: Stage): string {
  const describe = ([key, value]: [string, Stage["settings"][string]]): string =>
    typeof value === "object"
      ? `${code(kebabCase(key))} from ${wiresOf(value)
          .map(({ from }) => (from === "plan" ? "the plan" : code(from)))
          .join(" or ")}`
      : code(`${kebabCase(key)}: ${String(value)}`);
  return Object.entries(settings).map(describe).join(", ");
}

export function makeStagePage(): string {
  const arrows = stages.flatMap((stage) => directWaits(stage).map((id) => `  ${id} --> ${stage.id}`));
  const rows = stages.map(
    (stage) =>
      `| ${code(stage.id)} | [${code(stage.step)}](reference.md#${stage.step}) | ${stage.description} | ${describeSettings(stage)} |`,
  );
  return `# Stages

A stage is one use of a step. \`pipeline\` and the workflows run the same stages, and [The pipeline](pipeline.md#one-order-two-ways-to-run-it) says how they differ. \`slipway pipeline-plan\` shows which stages your inputs select.

| Stage | Step | What it does, and when | Inputs that the pipeline sets |
| --- | --- | --- | --- |
${rows.join("\n")}

With \`checks-only\`, no stage runs that uses the cluster, the image's repository or the bucket. A run is a **release** if the provider is selected, \`version\` is set, \`publish\` is true, and \`merge-base\` is not set. It is a **promotion** if \`promote-from\` names another environment, except in a pull request. In a dry run, the same stages run as dry runs, except the two rehearsals and the examples from the registry. [The outputs of \`pipeline-plan\`](reference.md#pipeline-plan) are what comes "from the plan".

With \`parallel: false\`, the stages run in the order of the table. Otherwise a stage starts when the stages that point to it are done. After a failure, the running stages finish, and no other stage starts.

\`\`\`mermaid
flowchart TD
${arrows.join("\n")}
\`\`\`
`;
}
