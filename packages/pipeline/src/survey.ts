import { dirname, join, relative } from "node:path";
import { askGit, type Context, kindOfPath, mebibyte, paths, readText } from "@slipway/core";
import { splitReference } from "@slipway/image";
import { containersOf, isWorkload, podSpecOf, readManifestsIfAny } from "@slipway/kube";
import type { Part } from "./parts.ts";

export interface Survey {
  parts: Part[];
  /** Settings of slipway.yaml that the repository's own files give away. */
  settings: Record<string, string | undefined>;
  hasBackends: boolean;
  /** The git repository's root, and the project's folder from there. */
  top: string;
  folder: string;
  defaultBranch: string;
}

/** Reads a repository for what `init` need not ask. Whatever it cannot make out stays unset. */
export async function survey(context: Context): Promise<Survey> {
  const { directory } = context;
  const exists = (path: string): boolean => kindOfPath(join(directory, path)) !== undefined;
  const read = (path: string): Promise<string> => readText(join(directory, path), 8 * mebibyte).catch(() => "");
  const readAll = async (pattern: string): Promise<[string, string][]> => {
    const files = await paths(pattern, context).catch(() => []);
    return Promise.all(files.map(async (file) => [relative(directory, file), await read(relative(directory, file))]));
  };

  const manifests = ["deployments/k8s", "config/default", "deploy", "manifests", "k8s"].find(exists);
  const modules = await readAll("{,*/,*/*/}go.mod");
  const module = modules
    .filter(([, text]) => text.includes("github.com/hashicorp/terraform-plugin"))
    .map(([file]) => dirname(file))[0];
  const examples = (await readAll("examples/**/*.tf")).map(([, text]) => text).join("\n");
  const makefile = await read("Makefile");
  const has = {
    crds: ["api", "apis", "pkg/apis"].some(exists),
    operator: manifests !== undefined,
    provider: module !== undefined,
    examples: examples !== "",
  };

  const operator = await operatorOf(context, manifests);
  const makefileImage = /^IMG\s*[?:]?=\s*([\w.:-]+\/[\w./-]+)/m.exec(makefile)?.[1];
  const settings = {
    generators:
      [/\brbac:roleName=[\w-]+/.exec(makefile)?.[0], /CONTROLLER_GEN\b.* webhook /.test(makefile) && "webhook"]
        .filter(Boolean)
        .join(" ") || undefined,
    crds: /^\s*- (path: )?patches\/webhook_in_/m.test(await read("config/crd/kustomization.yaml"))
      ? "config/crd"
      : undefined,
    image: operator.image ?? makefileImage,
    manifests: manifests === "deployments/k8s" || manifests === "config/default" ? undefined : manifests,
    namespace: operator.namespace,
    "pull-secret": operator.pullSecret,
    provider: module && addressIn(examples, await read(join(module, "main.go"))),
    "provider-directory": module === "terraform/provider" || module === "provider" ? undefined : module,
  };
  return {
    parts: (Object.keys(has) as Part[]).filter((part) => has[part]),
    settings,
    hasBackends: /\bbackend\s+"|\bcloud\s*\{/.test(examples),
    ...(await repositoryOf(context)),
  };
}

async function operatorOf(
  context: Context,
  manifests: string | undefined,
): Promise<{ image?: string; namespace?: string; pullSecret?: string }> {
  const found =
    manifests === undefined
      ? []
      : await readManifestsIfAny(context, [join(context.directory, manifests)]).catch(() => []);
  const objects = found.map(({ object }) => object);
  const workload = objects.find(isWorkload);
  const spec = workload && podSpecOf(workload);
  const containers = containersOf({ containers: spec?.containers });
  const main = containers.find(({ name }) => /manager|operator|controller/.test(name)) ?? containers[0];
  const image = main && splitReference(main.image).repository.name;
  const named = new Set(
    objects.flatMap(({ kind, metadata }) => (kind === "Namespace" ? metadata.name : (metadata.namespace ?? []))),
  );
  return {
    image: image?.includes("/") ? image : undefined,
    namespace: named.size === 1 ? [...named][0] : undefined,
    pullSecret: spec?.imagePullSecrets?.[0]?.name,
  };
}

/** The provider's own word counts if an example agrees; otherwise the examples' one private source does. */
function addressIn(examples: string, main: string): string | undefined {
  const sources = new Set(
    [...examples.matchAll(/\bsource\s*=\s*"(\w[\w.:-]*\/[\w-]+\/[\w-]+)"/g)].map(([, source = ""]) =>
      source.toLowerCase(),
    ),
  );
  const served = /Addr(?:ess)?:\s*"([^"]+)"/.exec(main)?.[1]?.toLowerCase();
  const privately = [...sources].filter(
    (source) => /^[^/]*([.:]|localhost)/.test(source) && !/^registry\.(terraform\.io|opentofu\.org)\//.test(source),
  );
  return privately.length === 1 && !sources.has(served ?? "") ? privately[0] : served;
}

async function repositoryOf(context: Context): Promise<Pick<Survey, "top" | "folder" | "defaultBranch">> {
  const [up = "", prefix = "", remote, usual = "", current] = await Promise.all([
    askGit(context, "rev-parse", "--show-cdup"),
    askGit(context, "rev-parse", "--show-prefix"),
    askGit(context, "symbolic-ref", "--short", "refs/remotes/origin/HEAD"),
    askGit(context, "branch", "--list", "--format=%(refname:short)", "main", "master"),
    askGit(context, "branch", "--show-current"),
  ]);
  const defaultBranch = [remote?.replace(/^origin\//, ""), usual.split("\n")[0], current].find(Boolean) ?? "main";
  return { top: join(context.directory, up), folder: prefix.replace(/\/$/, "") || ".", defaultBranch };
}
