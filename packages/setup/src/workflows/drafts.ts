// Compares the workflows that a repository has with those that init would write now.
import { join } from "node:path";
import { type Context, UsageError } from "@slipway/core";
import type { Survey } from "../survey.ts";
import { readChoices } from "./choices.ts";
import { chooseFolder, chooseOptions, type WorkflowInputs } from "./choose-options.ts";
import { findWorkflowFiles, isCalled, usualFile, type WorkflowFile } from "./files.ts";
import { addHeading, fingerprintOf, originalFingerprintOf } from "./fingerprint.ts";
import type { Options } from "./options.ts";
import { makeWorkflow } from "./workflows.ts";
import { renderWorkflow } from "./yaml.ts";

export interface Draft extends WorkflowFile {
  path: string;
  /** It is missing for a file that is no longer needed. */
  wanted?: string;
  /** The user has changed more than the choices that are kept. */
  isEdited: boolean;
  /** What init wrote then is not what it writes now. */
  isOutdated: boolean;
}

export interface Drafts {
  options: Options;
  drafts: Draft[];
}

export class NothingToUpdate extends UsageError {}

/** With `isUpdate`, the choices in the existing workflows are kept. */
export async function draftWorkflows(
  context: Context,
  given: WorkflowInputs,
  project: Survey,
  { isUpdate }: { isUpdate: boolean },
): Promise<Drafts> {
  const folder = chooseFolder(given, project.top);
  const files = await findWorkflowFiles(folder);
  if (isUpdate && files.every(({ text }) => text === undefined))
    throw new NothingToUpdate({
      message: `${folder} has no workflow that \`slipway init\` wrote.`,
      fix: "Run it without --update, or set `workflows-directory`.",
    });
  const earlier = readChoices(files);
  const options = await chooseOptions(context, given, isUpdate ? earlier : { labels: {} }, project, folder);

  const draft = async (found: WorkflowFile): Promise<Draft> => {
    const { name, file, text } = found;
    const workflow = await makeWorkflow[name](options);
    // The forge lists workflows by name, and the file that took the usual place probably has the usual name too.
    if (file !== usualFile(name)) workflow.name += " (Slipway)";
    const isNeeded = name !== "pipeline" || (await isCalled(folder, found, files));
    const wanted = isNeeded ? addHeading(renderWorkflow(workflow), options) : undefined;
    const original = text && originalFingerprintOf(name, text);
    return {
      ...found,
      path: join(folder, file),
      wanted,
      isEdited: text !== undefined && fingerprintOf(text, { ...earlier, folder: project.folder }) !== original,
      isOutdated: text !== undefined && original !== (wanted && originalFingerprintOf(name, wanted)),
    };
  };
  return { options, drafts: await Promise.all(files.map(draft)) };
}
