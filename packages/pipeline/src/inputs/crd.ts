import { existing, firstExisting, flag, list, optional, outputFolder, paths, text, verbatim } from "@slipway/core";

export const api = list(
  {
    description: "The folders of the Go API types, with their subfolders.",
    default: firstExisting("api", "apis", "pkg/apis"),
  },
  (value, place) => existing("folder")(value.replace(/\/\.\.\.$/, ""), place),
);

export const crdOutput = text(
  { description: "The folder that the CRDs are generated into.", default: "config/crd/bases" },
  outputFolder,
);

export const check = flag({ description: "Write nothing, and fail with a diff if a generated file is out of date." });

export const controllerGen = optional(
  text(
    {
      description: "The controller-gen to run: a program, or a version such as `v0.21.0`.",
      default: {
        says: "the project's own, from `go.mod`, `bin/`, the Makefile, the existing CRDs or `PATH`",
        find: () => undefined,
      },
    },
    verbatim,
  ),
);

export const headerFile = optional(
  text(
    { description: "The text that heads generated Go files.", default: firstExisting("hack/boilerplate.go.txt") },
    existing("file"),
  ),
);

export const generators = text(
  {
    description:
      "More controller-gen options, separated by spaces or lines, such as `rbac:roleName=manager-role webhook crd:maxDescLen=0`.",
    default: "",
  },
  (value): string[] => value.match(/(?:"[^"]*"|\S)+/g) ?? [],
);

export const crds = list(
  { description: "The CRDs: files, folders, globs or kustomize folders.", default: firstExisting("config/crd/bases") },
  paths,
);
