import { type Input, kebabCase } from "@slipway/core";
import * as inputs from "./inputs/index.ts";

/** Every input, by the name that users see. A name means the same in each step that takes it. */
export const vocabulary: ReadonlyMap<string, Input<unknown>> = new Map(
  Object.entries(inputs).flatMap(([key, input]) => ("shape" in input ? [[kebabCase(key), input] as const] : [])),
);
