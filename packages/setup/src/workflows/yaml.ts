import { Document, isMap, isScalar, isSeq, visit } from "yaml";

export type With = Record<string, string | number | boolean | undefined>;

export interface WorkflowStep {
  id?: string;
  name?: string;
  if?: string;
  uses?: string;
  with?: With;
  env?: With;
  run?: string;
}

export interface Job {
  /** It is written above the job. */
  comment?: string;
  /** It is written after the job's id. */
  remark?: string;
  if?: string | false;
  steps: WorkflowStep[];
  [key: string]: unknown;
}

export interface Workflow {
  name: string;
  jobs: Record<string, Job>;
  [key: string]: unknown;
}

export const expression = (code: string): string => `\${{ ${code} }}`;

/** With a blank line between sections, jobs and steps. A key whose value is `undefined`, or an empty `with`, is left out. */
export function renderWorkflow(workflow: Workflow): string {
  const document = new Document(workflow, { aliasDuplicateObjects: false });
  for (const map of [document.contents, document.get("jobs")])
    if (isMap(map)) for (const { key } of map.items.slice(1)) if (isScalar(key)) key.spaceBefore = true;
  visit(document, {
    Pair(_, { key, value }) {
      if (isMap(value) && value.has("comment") && isScalar(key)) {
        key.commentBefore = ` ${String(value.get("comment"))}`;
        value.delete("comment");
      }
      if (isMap(value) && value.has("remark") && isScalar(key)) {
        key.comment = ` ${String(value.get("remark"))}`;
        value.delete("remark");
      }
      if (isSeq(value)) value.flow = String(key) !== "steps";
      if (String(key) === "steps" && isSeq(value))
        for (const step of value.items.slice(1)) if (isMap(step)) step.spaceBefore = true;
      if (String(key) === "uses" && isScalar(value)) [value.value, value.comment] = String(value.value).split(" #");
      return String(key) === "with" && isMap(value) && value.items.length === 0 ? visit.REMOVE : undefined;
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
