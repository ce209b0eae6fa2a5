import { isSecret, findNearest, type Problem, quoted, readText, type Setting, variableOf } from "@slipway/core";
import { vocabulary } from "@slipway/steps";
import { isMap, isNode, isScalar, LineCounter, parseDocument } from "yaml";
import type { Given } from "./variables.ts";

export async function readConfigFile(file: string): Promise<Given> {
  return parseConfig(await readText(file), file);
}

/** No message quotes a value: a refused one may be a secret. */
export function parseConfig(content: string, file: string): Given {
  const lineCounter = new LineCounter();
  // The failsafe schema keeps `version: 1.10` and `tag: 0123` as they are written.
  const document = parseDocument(content.replace(/\r\n?/g, "\n"), {
    schema: "failsafe",
    customTags: ["null"],
    uniqueKeys: false,
    prettyErrors: false,
    lineCounter,
  });
  const at = (offset = 0): Pick<Problem, "file" | "line"> => ({ file, line: lineCounter.linePos(offset).line });
  const source = new Map<string, Setting>();

  const [syntax] = document.errors;
  if (syntax) {
    const cause = syntax.code.toLowerCase().replaceAll("_", " ");
    return { source, mistakes: [{ message: `The file is not valid YAML (${cause}).`, ...at(syntax.pos[0]) }] };
  }
  const { contents } = document;
  if (contents === null || (isScalar(contents) && contents.value === null)) return { source, mistakes: [] };
  if (!isMap(contents)) return { source, mistakes: [{ message: "The file must hold lines of `name: value`.", file }] };

  const mistakes: Problem[] = [];
  for (const { key, value } of contents.items) {
    const name = isScalar(key) ? String(key.value).toLowerCase() : "";
    const where = at(isNode(key) ? key.range[0] : 0);
    let text: string | undefined;
    try {
      text = textOf(name, isNode(value) ? value.toJS(document) : null);
    } catch {
      mistakes.push({
        message: `\`${name}\` has a YAML alias that cannot be resolved.`,
        fix: "Quote a value that starts with *.",
        ...where,
      });
      continue;
    }
    const mistake = source.has(name) ? { message: `\`${name}\` is set twice.` } : findMistake(name, text);
    if (mistake) mistakes.push({ ...mistake, ...where });
    else source.set(name, { text: text ?? "", ...where });
  }
  return { source, mistakes };
}

function textOf(name: string, value: unknown): string | undefined {
  if (value === null || typeof value === "string") return value ?? "";
  const shape = vocabulary.get(name)?.shape;
  const isList = Array.isArray(value);
  if (shape !== "pairs" && !(shape === "list" && isList)) return undefined;
  const entries = Object.entries(value as Record<string, unknown>).map(([key, item]) => [key, item ?? ""] as const);
  if (!entries.every(([, item]) => typeof item === "string")) return undefined;
  return entries.map(([key, item]) => (isList ? "" : `${key}=`) + (item as string)).join("\n");
}

function findMistake(name: string, text: string | undefined): Problem | undefined {
  const input = vocabulary.get(name);
  if (!input) {
    const meant = findNearest(name, [...vocabulary.keys()]);
    return {
      message: `${quoted(name)} is not a setting.`,
      fix: meant ? `Did you mean \`${meant}\`?` : "`slipway STEP --help` lists a step's inputs.",
    };
  }
  if (isSecret(input, text ?? "\n")) {
    return {
      message: `\`${name}\` is a secret, so it must not be in this file, which is committed.`,
      fix: `Set it in \`with:\`, in the variable ${variableOf(name)}, or with --${name}-file.`,
    };
  }
  if (input.oneRun)
    return {
      message: `\`${name}\` applies to one run only, so it cannot be in this file.`,
      fix: `Set it in \`with:\`, or with --${name}.`,
    };
  if (text === undefined)
    return {
      message: `\`${name}\` takes ${input.shape === "list" || input.shape === "pairs" ? "a flat list" : "a single value"}.`,
    };
  return undefined;
}
