// The API server drops from a stored object whatever its schema does not name, each time that it reads the object.
import { isRecord } from "@slipway/core";
import type { Schema } from "@slipway/kube";

const keepsUnknown = (schema: Schema | undefined): boolean => schema?.["x-kubernetes-preserve-unknown-fields"] === true;

/** `isKept` comes from a list that keeps unknown fields, which also applies to its items. */
export function isPruned(value: unknown, schema: Schema | undefined, isKept = false): boolean {
  const keeps = isKept || keepsUnknown(schema);
  if (Array.isArray(value)) return value.some((item) => isPruned(item, schema?.items, keeps));
  if (!isRecord(value)) return false;
  const { properties = {}, additionalProperties: others } = schema ?? {};
  return Object.entries(value).some(([name, item]) => {
    if (schema?.["x-kubernetes-embedded-resource"] && /^(apiVersion|kind|metadata)$/.test(name)) return false;
    const isNamed = Object.hasOwn(properties, name);
    if (!isNamed && others === undefined) return !keeps;
    const own = isNamed ? properties[name] : isRecord(others) ? others : undefined;
    return item === null ? own !== undefined && !own.nullable : isPruned(item, own);
  });
}

/** Whether an object, at this place or below it, could lose a field although it is of the right type. */
export function canPrune(schema: Schema, isKept = false): boolean {
  const keeps = isKept || keepsUnknown(schema);
  const { items, properties = {}, additionalProperties: others } = schema;
  if (schema.type === "object" && !keeps && !isRecord(others)) return true;
  return (
    (items !== undefined && canPrune(items, keeps)) ||
    [...Object.values(properties), others].some((own) => isRecord(own) && canPrune(own))
  );
}
