// Points the manifests' files at a new image, and leaves every other byte as it is.
import { readdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { applyEdits, type Edit, kindOfPath, lineEndingOf, readText, type Rewrite, UsageError } from "@slipway/core";
import { formatReference, type Reference, type Repository, sameRepository, splitReference } from "@slipway/image";
import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  parse,
  parseAllDocuments,
  type Scalar,
  visit,
  type YAMLMap,
} from "yaml";
import { notUsed, placeholder } from "./pods.ts";
import { manifestLimits } from "./yaml.ts";

export interface ManifestFile {
  file: string;
  text: string;
}

type Parsed = ManifestFile & { documents: Document[] };

const isKustomization = (file: string): boolean => /[/\\](kustomization\.ya?ml|Kustomization)$/.test(file);

/** The files at these paths. A kustomize folder stands for its recipe and the local files that this names. */
export async function readManifestFiles(paths: string[]): Promise<ManifestFile[]> {
  const found = new Map<string, string>();
  const add = async (path: string): Promise<void> => {
    if (kindOfPath(path) === "folder") {
      const files = (await readdir(path)).sort().map((name) => join(path, name));
      const recipe = files.find(isKustomization);
      for (const file of recipe ? [recipe] : files.filter((one) => /\.(ya?ml|json)$/i.test(one))) await add(file);
    } else if (kindOfPath(path) && !found.has(path)) {
      const text = await readText(path, manifestLimits.bytes);
      found.set(path, text);
      if (isKustomization(path))
        for (const part of partsOf(parsed({ file: path, text }))) await add(resolve(dirname(path), part));
    }
  };
  for (const path of paths) await add(path);
  return [...found].map(([file, text]) => ({ file, text }));
}

function parsed({ file, text }: ManifestFile): Parsed {
  const documents = parseAllDocuments(text, { uniqueKeys: false });
  const [error] = documents.flatMap(({ errors }) => errors);
  // The parser's own message quotes the lines around the mistake, which may be a Secret's.
  if (error)
    throw new UsageError({
      message: `This is not YAML that can be read: ${error.code.toLowerCase().replaceAll("_", " ")}.`,
      file,
      line: error.linePos?.[0].line,
    });
  return { file, text, documents };
}

function itemsOf({ documents }: Parsed, key: string): unknown[] {
  return documents.flatMap((document) => {
    const list = document.get(key);
    return isSeq(list) ? list.items : [];
  });
}

function partsOf(recipe: Parsed): string[] {
  return ["resources", "bases", "components", "patches", "patchesStrategicMerge"]
    .flatMap((key) => itemsOf(recipe, key))
    .flatMap((item) => (isMap(item) ? stringAt(item, "path") : isScalar(item) ? String(item.value) : undefined) ?? []);
}

function stringAt(map: YAMLMap, key: string): string | undefined {
  const value = map.get(key);
  return typeof value === "string" ? value : undefined;
}

/** The `image` of each container, whatever kind of object holds it. */
function imagesOf({ documents }: Parsed): Scalar[] {
  const images = new Set<Scalar>();
  for (const document of documents) {
    const followed = (node: unknown): unknown => (isAlias(node) ? node.resolve(document) : node);
    visit(document, {
      Pair(_, { key, value }) {
        if (!isScalar(key) || !/^(c|initC|ephemeralC)ontainers$/.test(String(key.value)) || !isSeq(value)) return;
        for (const container of value.items.map(followed)) {
          const image = isMap(container) && followed(container.get("image", true));
          if (isScalar(image) && typeof image.value === "string") images.add(image);
        }
      },
    });
  }
  return [...images];
}

const plainOrQuoted = (value: string): string =>
  /^\w/.test(value) && parse(value, { version: "1.1" }) === value ? value : JSON.stringify(value);

/** Keeps the scalar's style. */
function setScalar(text: string, scalar: Scalar, value: string): Edit[] {
  const [start = 0, end = 0] = scalar.range ?? [];
  const [old, written] = [scalar.source ?? "", text.slice(start, end)];
  if (old === value) return [];
  if (scalar.type === "PLAIN") return [{ start, end, text: (old ? "" : " ") + plainOrQuoted(value) }];
  const at = old.trim() ? written.lastIndexOf(old.trim()) : -1;
  if (at < 0) return [{ start, end, text: JSON.stringify(value) }];
  return [{ start: start + at, end: start + at + old.trim().length, text: value }];
}

/** An entry of a kustomization's `images`. Its `newTag` may carry the digest too. */
function setOverride(text: string, entry: YAMLMap, { repository, tag, digest }: Reference): Edit[] {
  const current = stringAt(entry, "newName") ?? stringAt(entry, "name") ?? "";
  const isApart = entry.has("digest") || !tag;
  const wanted = {
    newName: sameRepository(splitReference(current).repository, repository) ? undefined : repository.name,
    newTag: isApart || !digest ? (tag ?? "") : `${tag}@${digest}`,
    digest: isApart ? (digest ?? "") : undefined,
  };
  const [start = 0] = (entry.items[0]?.key as Scalar).range ?? [];
  const column = start - text.lastIndexOf("\n", start) - 1;
  const separator = entry.flow ? ", " : lineEndingOf(text) + " ".repeat(column);
  const [, end = 0] = entry.get("name", true)?.range ?? [];
  const at = entry.flow ? end : end + text.slice(end).search(/\r?\n|$/);
  return Object.entries(wanted).flatMap(([key, value]) => {
    const scalar = entry.get(key, true);
    if (value === undefined) return [];
    if (scalar) return setScalar(text, scalar, value);
    return value ? [{ start: at, end: at, text: `${separator}${key}: ${plainOrQuoted(value)}` }] : [];
  });
}

export function pointAtImage(files: ManifestFile[], image: Reference, replaced: Repository | undefined): Rewrite[] {
  const wanted = [image.repository, replaced ?? placeholder];
  const isAmong = (repositories: Repository[], name: string | undefined): boolean =>
    name !== undefined && repositories.some((one) => sameRepository(splitReference(name).repository, one));
  const all = files.map(parsed).map((one) => ({
    ...one,
    images: imagesOf(one),
    overrides: (isKustomization(one.file) ? itemsOf(one, "images") : [])
      .filter((entry) => isMap(entry))
      .filter((entry) => ["name", "newName"].some((key) => isAmong(wanted, stringAt(entry, key)))),
  }));
  // kustomize finds these containers by the name that they have now.
  const overridden = all.flatMap(({ overrides }) =>
    overrides.map((entry) => splitReference(stringAt(entry, "name") ?? "").repository),
  );
  const isOurs = ({ value }: Scalar): boolean => isAmong(wanted, String(value)) && !isAmong(overridden, String(value));

  if (overridden.length === 0 && !all.some(({ images }) => images.some(isOurs))) {
    const found = all.flatMap(({ images }) => images.map(({ value }) => String(value)));
    throw notUsed(replaced ?? image.repository, found);
  }
  return all.map(({ file, text, images, overrides }) => ({
    file,
    before: text,
    after: applyEdits(text, [
      ...images.filter(isOurs).flatMap((scalar) => setScalar(text, scalar, formatReference(image))),
      ...overrides.flatMap((entry) => setOverride(text, entry, image).reverse()),
    ]),
  }));
}
