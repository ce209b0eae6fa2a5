import { Document, isMap, isScalar, isSeq, visit } from "yaml";

export type With = Record<string, string | number | boolean>;

export interface WorkflowStep {
  id?: string;
  name?: string;
  if?: string;
  uses?: string;
  with?: With;
  env?: With;
  run?: string;
}

export const expression = (code: string): string => `\${{ ${code} }}`;

/** Other people's actions, each by its commit. The version after `#` becomes a comment, which update tools read. */
export const pinned = {
  checkout: "actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1",
  setupGo: "actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0",
  cache: "actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5",
  setupTerraform: "hashicorp/setup-terraform@dfe3c3f87815947d99a8997f908cb6525fc44e9e # v4.0.1",
};

/** With a blank line between sections and between steps. */
export function renderWorkflow(workflow: object): string {
  const document = new Document(workflow, { aliasDuplicateObjects: false });
  if (isMap(document.contents))
    for (const { key } of document.contents.items.slice(1)) if (isScalar(key)) key.spaceBefore = true;
  visit(document, {
    Pair(_, { key, value }) {
      if (String(key) === "steps" && isSeq(value))
        for (const step of value.items.slice(1)) if (isMap(step)) step.spaceBefore = true;
      if (String(key) === "uses" && isScalar(value)) [value.value, value.comment] = String(value.value).split(" #");
    },
  });
  return document.toString({ lineWidth: 0 });
}
