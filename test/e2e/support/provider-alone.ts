// A repository that holds only a provider, laid out as HashiCorp's template is.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { commitAll } from "../../demo/team.ts";
import { folderWith, must, root } from "./programs.ts";

export const ownRelease = `name: Release
on:
  push:
    tags: ["v*"]
jobs:
  goreleaser:
    runs-on: ubuntu-latest
    steps:
      - run: goreleaser release
`;

/** They refer to things that they do not define, and to providers that cannot be installed. */
export const fragments = {
  "examples/README.md": "For the docs.\n",
  "examples/provider/provider.tf": `provider "garden" {
  endpoint = var.endpoint
  token    = file("~/.garden/token")
}
`,
  "examples/resources/garden_bed/resource.tf": `resource "elsewhere_plot" "north" {
  anything = true
}

resource "garden_bed" "herbs" {
  for_each   = local.beds
  name       = "\${each.key}-\${elsewhere_plot.north.id}"
  rows       = module.layout.rows
  plants     = [for plant in var.plants : { name = plant.name }]
  depends_on = [garden_bed.missing]

  dynamic "fence" {
    for_each = data.elsewhere_fences.all.names
    iterator = side
    content {
      name = side.value
    }
  }
}

output "id" {
  value = garden_bed.herbs["mint"].id
}
`,
  "examples/resources/garden_bed/import.sh": "terraform import garden_bed.herbs 12\n",
  "examples/resources/garden_bed/import-by-string-id.tf": 'import {\n  to = garden_bed.herbs\n  id = "12"\n}\n',
  "examples/resources/garden_bed/import-by-identity.tf": `import {
  to       = garden_bed.herbs
  identity = { id = "12" }
}

resource "garden_bed" "herbs" {
  # ...
}
`,
  "examples/data-sources/garden_soil/data-source.tf":
    '\uFEFFdata "garden_soil" "clay" {\r\n  provider = garden.west\r\n  kind     = garden_bed.herbs.name\r\n}\r\n',
  "examples/ephemeral-resources/garden_key/ephemeral-resource.tf":
    'ephemeral "garden_key" "front" {\n  gate = "front"\n}\n',
  "examples/functions/label/function.tf": 'output "label" {\n  value = provider::garden::label(var.text)\n}\n',
  "examples/actions/garden_water/action.tf": `action "garden_water" "daily" {
  config {
    litres = 3
  }
}

resource "terraform_data" "morning" {
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.garden_water.daily]
    }
  }
}
`,
};

export async function providerAlone(files = {}) {
  const cwd = folderWith({
    ...fragments,
    ".github/workflows/release.yml": ownRelease,
    "terraform-registry-manifest.json": '{"version":1,"metadata":{"protocol_versions":["6.0"]}}\n',
    "tools/go.mod": "module tools\n\nrequire github.com/hashicorp/terraform-plugin-docs v0.24.0\n",
    ...files,
  });
  for (const file of ["provider/go.mod", "provider/go.sum", "provider-alone/main.go"])
    cpSync(join(root, "test/fixtures", file), join(cwd, file.split("/")[1]));
  await must("git", ["init", "--quiet", "--initial-branch=main"], { cwd });
  await commitAll(cwd, "Start");
  return cwd;
}
