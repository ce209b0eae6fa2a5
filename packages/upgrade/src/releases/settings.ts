// The settings that the steps within an upgrade test get. Those for a release, such as `tag` and `app`, are left out.
import { realpath } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import {
  askGit,
  type Context,
  gather,
  isContent,
  isWithin,
  kindOfPath,
  listed,
  lookUp,
  resolvePath,
  type Setting,
  type Source,
  splitList,
  UsageError,
  writeCommitFiles,
} from "@slipway/core";
import { placeNames, projectNames } from "../inputs.ts";

const isInFile = ({ line }: Setting): boolean => line !== undefined;

function fileNameOf(sources: Source[]): string | undefined {
  const { file } = sources.flatMap((source) => [...source.values()]).find(isInFile) ?? {};
  return file && basename(file).replace(/\.yml$/, ".yaml");
}

const select = (sources: Source[], wanted: (name: string, setting: Setting) => boolean): Source[] =>
  sources.map((source) => new Map([...source].filter(([name, setting]) => wanted(name, setting))));

/** A settings file names the logins of a real environment. Without their passwords, the test uses no login. */
const passwordOf: Record<string, string> = {
  "registry-username": "registry-password",
  "pull-username": "pull-password",
  "pull-secret": "pull-password",
};

export function settingsOfCheckout({ sources }: Context): Source[] {
  return select(sources, (name, setting) => {
    const password = passwordOf[name];
    if (password && isInFile(setting) && !lookUp(password, sources)) return false;
    return projectNames.includes(name) || placeNames.includes(name);
  });
}

/** A change that adds the upgrade test adds these, so the base does not have them yet. */
const addedWithTheTest = ["port-forward", "samples"];

// prettier-ignore
const projectPaths = [
  "api", "crd-output", "header-file", "crds", "context", "dockerfile", "manifests", "helm-values",
  "provider-directory", "examples", "var-files", "samples",
];

/** Writes the base's files, and returns a context in which steps read them. */
export async function enterBase(context: Context, commit: string): Promise<Context & { tree: string }> {
  const { tree, top, missing } = await writeCommitFiles(context, commit);
  if (missing.length > 0)
    context.log.warn(
      `This clone lacks the submodules ${listed(missing.map(({ path }) => path))} of the base, so their folders are empty.`,
    );
  const here = await realpath(context.directory);
  const directory = join(tree, await findProjectFolder(context, commit, tree, relative(top, here)));
  const file = await context.settingsIn(directory);
  const today = settingsOfCheckout(context);
  // The base has no settings yet, or not those for this environment.
  const hasFile =
    fileNameOf([file]) !== undefined && fileNameOf([file]) === (fileNameOf(context.sources) ?? fileNameOf([file]));
  const sources = [
    ...select(today, (name, setting) => placeNames.includes(name) || !isInFile(setting) || !hasFile),
    ...select([file], (name) => hasFile && projectNames.includes(name)),
    ...select(today, (name) => addedWithTheTest.includes(name)),
  ];

  const findInBase = async (name: string, entry: string): Promise<string> => {
    const given = resolvePath(context.directory, entry);
    const real = isWithin(context.directory, given) ? join(here, relative(context.directory, given)) : given;
    const inBase = join(directory, relative(here, real));
    if (!isWithin(tree, inBase)) return real;
    if (kindOfPath(inBase) || !kindOfPath(real) || /^(crds|crd-output)$/.test(name)) return inBase;
    if (name !== "samples" && (await askGit(context, "--literal-pathspecs", "ls-files", "--", real))) return inBase;
    context.log.warn(`\`${name}\`: The base does not have ${entry}, so it is used as it is now.`);
    return real;
  };
  const findHere = (path: string): string =>
    path && !isContent(path) && kindOfPath(resolvePath(here, path)) ? resolvePath(here, path) : path;
  const move = async (name: string, text: string): Promise<string> => {
    if (projectPaths.includes(name))
      return (await gather(splitList(text).map((one) => findInBase(name, one)))).join("\n");
    if (name === "build-secret-files") return text.replace(/(?<=^[^=\n]*=).*/gm, (path) => findHere(path.trim()));
    return /^(kubeconfig|registry-ca|controller-gen)$/.test(name) ? findHere(text.trim()) : text;
  };
  const moved = await gather(
    [...projectNames, ...placeNames].map(async (name) => {
      // An empty value stays, because an empty `kubeconfig` is refused.
      const setting = lookUp(name, sources) ?? sources.find((source) => source.has(name))?.get(name);
      return setting ? [[name, { ...setting, text: await move(name, setting.text) }] as const] : [];
    }),
  );
  return {
    ...context,
    tree,
    directory,
    commit,
    sources: [new Map(moved.flat())],
    // They name the image that the manifests have.
    settingsOf: async (environment) =>
      new Map([...(await context.settingsOf(environment)), ...(await context.settingsIn(directory, environment))]),
  };
}

/** `folder` is today's, from the repository's root. If the project has moved, git knows where its files came from. */
async function findProjectFolder(context: Context, commit: string, tree: string, folder: string): Promise<string> {
  if (kindOfPath(join(tree, folder))) return folder;
  const renames = await askGit(
    context,
    "diff",
    "--no-relative",
    "--find-renames",
    "--diff-filter=R",
    "--name-status",
    "-z",
    commit,
  );
  const origins = [...(renames ?? "").matchAll(/R\d+\0([^\0]+)\0([^\0]+)/g)].flatMap(([, from = "", to = ""]) => {
    const inner = to.slice(folder.length);
    return to.startsWith(`${folder}/`) && `/${from}`.endsWith(inner) ? [`/${from}`.slice(0, -inner.length)] : [];
  });
  const [usual] = [...Map.groupBy(origins, (one) => one).values()].sort((a, b) => b.length - a.length).flat();
  if (usual !== undefined) return usual;
  throw new UsageError({
    message: `The base has no folder ${folder}, so there is no earlier release of this project to upgrade from.`,
    fix: "Set `base` to a commit that has the project.",
  });
}
