# Generated from the step declarations by scripts/generate.ts. Do not edit.
name: Slipway target-check
description: Try the credentials for the cluster, the registries and the bucket, and change nothing.
inputs:
  targets:
    description: "What to try: `cluster`, `push` to the image's repository, `bucket`, and the provider's `registry-host`. A list. Default: `cluster, push, bucket, registry-host`."
  parts:
    description: "What to ship: `crds`, `operator`, `provider`, `examples`. To pass on a checkbox, write `NAME=true` or `NAME=false`. A list. Default: `all`."
  image:
    description: The image's repository, such as `harbor.example.com/acme/operator`.
  image-suffix:
    description: Added to `image`, such as `-pr`, to push to another repository than releases do.
  crds:
    description: "The CRDs: files, folders, globs or kustomize folders. A list. Default: `config/crd/bases`."
  manifests:
    description: "The operator's manifests: files, folders, globs, kustomize folders or a Helm chart. A list. Default: `deployments/k8s` or `config/default`."
  replace-image:
    description: "The repository in the manifests that `image-ref` takes the place of. Default: that of `image-ref`, `image`, and kubebuilder's `controller`."
  namespace:
    description: The namespace of objects that name none, if not the context's. An object that names another is refused, unless it is a chart's.
  helm-values:
    description: Files of values for the Helm chart. A later one wins. A list.
  helm-set:
    description: Values for the Helm chart, as helm's `--set` takes them, such as `replicas=2`. They win over `helm-values`. One `KEY=VALUE` on each line.
  helm-release:
    description: "The release name that the Helm chart is rendered with. Default: the chart's name."
  helm-adopt:
    description: "Take over objects that belong to a live Helm release. After that, do not use helm on them. Default: `false`."
  kubeconfig:
    description: "The kubeconfig: its path, its content, or its content in base64. The content is a secret; a path is not. Default: `KUBECONFIG`, or `~/.kube/config`."
  kube-context:
    description: The kubeconfig's context to use, if not its current one.
  pull-secret:
    description: The pull secret that the pods are made to reference. With a login, it is created or updated.
  pull-username:
    description: The user that the cluster pulls the image as.
  pull-password:
    description: The password or token of `pull-username`. Secret.
  registry-username:
    description: The user to push as. Without one, an earlier `docker login` is used.
  registry-password:
    description: The password or token of `registry-username`. Secret.
  registry-ca:
    description: "The certificate of the image registry's private authority: a PEM file's path, or its content."
  registry-plain-http:
    description: "Allow an image registry without TLS. One on `localhost` or `127.0.0.1` is always allowed. Default: `false`."
  create-harbor-project:
    description: "Create the image's Harbor project, as a private one, if it is missing. Default: `true`."
  push-attempts:
    description: "How often each request of an image push is tried, after resets, 5xx and 429. Default: `6`."
  provider:
    description: The provider's source address, such as `registry.example.com/acme/demo`.
  bucket:
    description: The S3 bucket of the provider registry.
  bucket-prefix:
    description: The folder in the bucket that the registry's host serves as its root.
  s3-endpoint:
    description: "The store's URL. Default: that of `s3cfg`, then `AWS_ENDPOINT_URL`, then AWS."
  s3cfg:
    description: An `.s3cfg`, as a path or as content. Without one, credentials come from the AWS SDK's usual chain. The content is a secret; a path is not.
  layout:
    description: "`static` makes the bucket the whole registry. `listing` is for a registry server that lists the bucket. Default: `static`."
  first-release:
    description: "Nothing is published yet. It is needed only where the registry's host answers 403 for a missing file, as a bucket that may not be listed does. Default: `false`."
  terraform:
    description: "The program to run: `terraform`, `tofu` or a path. Default: `terraform`."
  terraform-env:
    description: Environment for Terraform and its providers, such as an API token. One `KEY=VALUE` on each line. Secret.
  api:
    description: "The folders of the Go API types, with their subfolders. A list. Default: `api`, `apis` or `pkg/apis`."
  crd-output:
    description: "The folder that the CRDs are generated into. Default: `config/crd/bases`."
  controller-gen:
    description: "The controller-gen to run: a program, or a version such as `v0.21.0`. Default: the project's own, from `go.mod`, `bin/`, the Makefile, the existing CRDs or `PATH`."
  header-file:
    description: "The text that heads generated Go files. Default: `hack/boilerplate.go.txt`."
  generators:
    description: Options for controller-gen, added to the Makefile's and separated by spaces or lines, such as `crd:maxDescLen=0`.
  working-directory:
    description: "The project's folder, which all relative paths start from. Default: `.`."
  config:
    description: "The settings file. Default: `slipway.ENVIRONMENT.yaml` if it exists, or else `slipway.yaml`."
  environment:
    description: The environment's name, which selects `slipway.ENVIRONMENT.yaml`. In `staging`, a pipeline runs the examples in `test` mode by default.
outputs:
  tried:
    description: The targets that were tried.
runs:
  using: node24
  main: main.js
