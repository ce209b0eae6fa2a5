// Which file each of init's workflows goes to. A workflow that init did not write is never touched.
import { join } from "node:path";
import { kindOfPath, readText, UsageError } from "@slipway/core";
import { parseDocument } from "yaml";

export const workflowNames = ["pipeline", "pr-deploy", "release"] as const;

export type WorkflowName = (typeof workflowNames)[number];

export const usualFile = (name: WorkflowName): string => `${name}.yml`;

export const mark = "# Written by slipway init";

/** Some versions of init wrote no mark. Their files are known by these jobs. */
const unmarkedJobs: Record<WorkflowName, string[]> = {
  pipeline: ["ship"],
  "pr-deploy": ["changes", "deploy", "fork"],
  release: ["branch", "release", "bump"],
};

function isWrittenByInit(name: WorkflowName, text: string): boolean {
  if (text.split("\n").some((line) => line.startsWith(mark))) return true;
  const document = parseDocument(text);
  const paths = [["env", "SLIPWAY_WORKING_DIRECTORY"], ...unmarkedJobs[name].map((job) => ["jobs", job])];
  return paths.every((path) => document.hasIn(path));
}

/** The usual name, unless the repository has a workflow of its own there. A file that init wrote keeps its name. */
export async function chooseWorkflowFiles(folder: string): Promise<Record<WorkflowName, string>> {
  const choose = async (name: WorkflowName): Promise<[WorkflowName, string]> => {
    const candidates = [usualFile(name), `slipway-${usualFile(name)}`];
    const taken = candidates.filter((file) => kindOfPath(join(folder, file)));
    for (const file of taken)
      if (isWrittenByInit(name, await readText(join(folder, file)).catch(() => ""))) return [name, file];
    const free = candidates.find((file) => !taken.includes(file));
    if (free) return [name, free];
    throw new UsageError({
      message: `${folder} has both ${candidates.join(" and ")}, and \`slipway init\` did not write either of them.`,
      fix: "Rename one of them.",
    });
  };
  return Object.fromEntries(await Promise.all(workflowNames.map(choose))) as Record<WorkflowName, string>;
}
