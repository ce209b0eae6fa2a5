import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseManifests } from "@slipway/kube";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseAllowance } from "./allowances.ts";
import { checkAgainstFiles } from "./check.ts";

const crdOf = (schema, version = {}, spec = {}) => ({
  metadata: { name: "things.a.test" },
  spec: {
    group: "a.test",
    scope: "Namespaced",
    names: { kind: "Thing", plural: "things" },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: "object", properties: { spec: schema } } },
        ...version,
      },
    ],
    ...spec,
  },
});
const check = (before, after, ...allowed) =>
  checkAgainstFiles([{ object: before }], after ? [{ object: after }] : [], allowed.map(parseAllowance));
const found = (...args) =>
  check(...args).findings.map(({ severity, rule, path }) => `${severity} ${rule} ${path}`.trim());

const [string, integer] = [{ type: "string" }, { type: "integer" }];
const object = (properties, more) => ({ type: "object", properties, ...more });
const list = (more) => ({ type: "array", items: object({ name: string }), ...more });
const cel = (rule, message) => ({ ...integer, "x-kubernetes-validations": [{ rule, message }] });

test.each(
  [
    [integer, cel("self > 0"), "breaking cel-rule-changed .spec"],
    [cel("self > 0"), cel("self > 1"), "breaking cel-rule-changed .spec"],
    [cel("self > 0", "a"), cel("self > 0", "b"), "info description-changed .spec"],
    [cel("self > 0"), integer, "info relaxed .spec"],
    [
      list(),
      list({ "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] }),
      "breaking list-type-changed .spec",
    ],
    [list(), list({ "x-kubernetes-list-type": "atomic" })],
    [list(), list({ items: object({}) }), "breaking field-removed .spec[*].name"],
    [
      { type: "object", additionalProperties: string },
      { type: "object", additionalProperties: integer },
      "breaking type-changed .spec.*",
    ],
    [{ type: "object", additionalProperties: string }, object({ a: string }), "breaking field-removed .spec"],
    [object({}, { "x-kubernetes-preserve-unknown-fields": true }), object({}), "breaking unknown-fields-pruned .spec"],
    [object({ constructor: string }), object({}), "breaking field-removed .spec.constructor"],
    [object({}), object({ extra: object({ a: string }, { required: ["a"] }) })],
    [
      { ...integer, minimum: 0 },
      { ...integer, minimum: 0, exclusiveMinimum: true },
      "breaking minimum-tightened .spec",
    ],
    [integer, { ...integer, maximum: 0 }, "breaking maximum-tightened .spec"],
    [string, { ...string, minLength: 0, nullable: false }],
    [{ type: "boolean" }, { type: "boolean", default: false }, "breaking default-added .spec"],
    [string, { ...string, format: "date-time" }, "breaking format-changed .spec"],
    [{ ...integer, format: "int32" }, { ...integer, format: "int64" }, "info relaxed .spec"],
    [integer, { ...integer, multipleOf: 2 }, "warning unclassified .spec"],
    [object({ a: string }), object({ a: { ...string, oneOf: [{ enum: ["x"] }] } }), "warning unclassified .spec.a"],
  ].map(([before, after, ...findings]) => ({ before, after, findings })),
)("$before to $after gives $findings", ({ before, after, findings }) => {
  expect(found(crdOf(before), crdOf(after))).toEqual(findings);
});

describe("beyond the schema", () => {
  const webhook = (service, caBundle) => ({
    conversion: { strategy: "Webhook", webhook: { clientConfig: { service, caBundle } } },
  });
  const [v1] = crdOf(string).spec.versions;
  const versions = (...all) => crdOf(string, {}, { versions: all.map((one) => ({ ...v1, ...one })) });
  const v2 = { name: "v2", storage: false };

  test.each([
    ["a version no longer served", crdOf(string), crdOf(string, { served: false }), ["breaking version-not-served"]],
    [
      "a removed subresource",
      crdOf(string, { subresources: { status: {} } }),
      crdOf(string),
      ["breaking subresource-removed"],
    ],
    ["a dropped conversion", crdOf(string, {}, webhook({ name: "a" })), crdOf(string), ["breaking conversion-changed"]],
    [
      "a moved conversion",
      crdOf(string, {}, webhook({ name: "a" })),
      crdOf(string, {}, webhook({ name: "b" })),
      ["breaking conversion-changed"],
    ],
    [
      "what the server and cert-manager fill in",
      crdOf(string, {}, webhook({ name: "a", port: 443 }, "Q0E=")),
      crdOf(string, {}, webhook({ name: "a" })),
      [],
    ],
    ["a removed version", versions({}, v2), versions({}), ["breaking version-removed"]],
    [
      "a removed storage version",
      versions({}),
      versions({ name: "v2" }),
      ["info storage-changed", "breaking stored-version-removed"],
    ],
    [
      "a new storage version with less in it",
      versions({}),
      versions({ storage: false }, { name: "v2", schema: { openAPIV3Schema: object({}) } }),
      ["info storage-changed", "breaking field-removed .spec"],
    ],
    ["a removed CRD", crdOf(string), undefined, ["breaking crd-removed"]],
    [
      "an unknown setting",
      crdOf(string),
      crdOf(string, { selectableFields: [{ jsonPath: ".spec" }] }),
      ["warning unclassified"],
    ],
  ])("%s", (_, before, after, findings) => {
    expect(found(before, after)).toEqual(findings);
  });
});

describe("allow-crd", () => {
  const [before, after] = [
    crdOf(object({ size: integer, sizes: list() })),
    crdOf(object({ sizes: list({ items: object({}) }) })),
  ];

  test.each([
    ["field-removed", 0],
    ["ALL", 0],
    ["field-removed:.spec.size", 1],
    ["field-removed:spec.sizes", 1],
    ["field-removed:things.a.test:v1:.spec", 0],
    ["field-removed:others.a.test", 2],
    ["type-changed:.spec.size", 2],
  ])("%s leaves %s", (allowance, left) => {
    expect(check(before, after, allowance).problems).toHaveLength(left);
  });

  test("each fix names the allowance that accepts its finding, which then is a warning", () => {
    const fixes = check(before, after).problems.map(({ fix }) => fix.split(" ").at(-1));
    expect(found(before, after, ...fixes)).toEqual([
      "warning field-removed .spec.size",
      "warning field-removed .spec.sizes[*].name",
    ]);
  });

  test("a misspelt rule is refused", () => {
    expect(() => parseAllowance("feild-removed")).toThrow("is not a rule");
  });
});

describe("properties", () => {
  const few = (values) => fc.uniqueArray(fc.constantFrom(...values), { minLength: 1 });
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.record(
        {
          type: fc.constant("string"),
          enum: few(["a", "b", "c"]),
          maxLength: fc.nat(2),
          pattern: fc.constantFrom("a", "b"),
          default: fc.constantFrom("", "a"),
        },
        { requiredKeys: ["type"], noNullPrototype: true },
      ),
      fc.record(
        { type: fc.constant("integer"), minimum: fc.integer({ min: -1, max: 1 }), multipleOf: fc.constantFrom(2, 3) },
        { requiredKeys: ["type"], noNullPrototype: true },
      ),
      tie("schema").map((items) => ({ type: "array", items })),
      fc.tuple(tie("schema"), tie("schema"), few(["a", "b"])).map(([a, b, required]) => object({ a, b }, { required })),
    ),
  }));
  const reordered = (value) => {
    if (Array.isArray(value)) return value.map(reordered).reverse();
    return typeof value === "object"
      ? Object.fromEntries(
          Object.entries(value)
            .reverse()
            .map(([key, item]) => [key, reordered(item)]),
        )
      : value;
  };

  test("a CRD against itself, or with its keys and sets reordered, has no findings", async () => {
    await fc.assert(
      fc.property(schema, (one) => {
        expect(found(crdOf(one), crdOf(one))).toEqual([]);
        expect(found(crdOf(one), reordered(crdOf(one)))).toEqual([]);
      }),
      { seed: 6 },
    );
  });

  test("no real difference passes in silence", async () => {
    const canonical = (one) => JSON.stringify(one, (_, value) => (Array.isArray(value) ? value.toSorted() : value));
    await fc.assert(
      fc.property(schema, schema, (a, b) => found(crdOf(a), crdOf(b)).length > 0 === (canonical(a) !== canonical(b))),
      { seed: 7, numRuns: 1000 },
    );
  });
});

const crdify = join(import.meta.dirname, "../../../../shared/data/crdify");
if (!existsSync(crdify))
  console.warn("The cases of kubernetes-sigs/crdify are not beside this checkout, so agreement with it is not tested.");

test.each(existsSync(crdify) ? readdirSync(crdify) : [])("it agrees with crdify on %s", (name) => {
  const read = (file) => readFileSync(join(crdify, name, file), "utf8");
  const [before, after] = ["a.yaml", "b.yaml"].map((file) => parseManifests(read(file), file)[0].object);
  const { crdValidation = [], sameVersionValidation = [] } = JSON.parse(read("expected.json"));
  const paths = sameVersionValidation.flatMap(({ propertyComparisons }) =>
    propertyComparisons.map(({ property }) => property.slice(1)),
  );
  const { findings, problems } = check(before, after);

  expect(new Set(findings.map(({ path }) => path).filter(Boolean))).toEqual(new Set(paths));
  const isHarmless = ["descriptionchanged", "enumvalueadded", "patternremoved", "nullableadded"].includes(name);
  expect(problems.length > 0).toBe(crdValidation.length + paths.length > 0 && !isHarmless);
});
