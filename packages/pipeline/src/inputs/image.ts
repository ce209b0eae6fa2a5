import { existing, list, matching, optional, pairs, text, verbatim } from "@slipway/core";
import { parseReference, parseRepository, parseTag } from "@slipway/image";

export const image = text(
  { description: "The image's repository, such as `harbor.example.com/acme/operator`." },
  parseRepository,
);

export const tag = optional(
  list(
    {
      description: "The image's tags. The first is the one in `image-ref`.",
      default: { says: "the commit's first 12 digits", find: () => undefined },
    },
    parseTag,
  ),
);

export const context = text({ description: "The build context.", default: "." }, existing("folder"));

export const dockerfile = optional(
  text(
    { description: "The Dockerfile.", default: { says: "`Dockerfile` in the context", find: () => undefined } },
    existing("file"),
  ),
);

export const imagePlatforms = list(
  {
    description: "The image's platforms, such as `linux/arm64`.",
    default: { says: "the builder's own", find: () => "" },
  },
  (value) => matching(/^[a-z\d]+\/[a-z\d]+(\/v[\d.]+)?$/, "a platform such as linux/amd64")(value.toLowerCase()),
);

export const buildArgs = pairs({
  description: "Values for the Dockerfile's `ARG`s. They can be read from the image, so they are not for secrets.",
});

export const registryUsername = optional(
  text({ description: "The user to push as. Without one, an earlier `docker login` is used." }, verbatim),
);

export const registryPassword = optional(
  text({ description: "The password or token of `registry-username`.", secret: "value" }, verbatim),
);

export const imageRef = optional(
  text({ description: "The image to run, as `image-publish` gives it: `repository:tag@digest`." }, parseReference),
);

export const replaceImage = optional(
  text(
    {
      description: "The repository in the manifests that `image-ref` takes the place of.",
      default: { says: "that of `image-ref`, and kubebuilder's `controller`", find: () => undefined },
    },
    (value) => parseReference(value).repository,
  ),
);
