import { expect, test } from "vitest";
import { isTransientFault, readFault, StoreFailure } from "./store-errors.ts";

const answer = (status, Code, message = "UnknownError") =>
  readFault(Object.assign(new Error(message), { Code, $metadata: { httpStatusCode: status } }));

test.each([
  [answer(503, "SlowDown"), true, /SlowDown \(503\): The store limits/],
  [answer(507, "InsufficientCapacity"), false, /InsufficientCapacity \(507\): The store is full/],
  [answer(400, "NewCode"), false, /NewCode \(400\): The request was refused/],
  [answer(400, "ExpiredToken", "It has expired"), false, /ExpiredToken \(400\): It has expired\. Get new/],
  [
    answer(413, undefined, "char '<' is not expected"),
    false,
    /HTTP error \(413\): The file is larger.*client_max_body/,
  ],
  [answer(200, "InternalError"), true, /InternalError \(200\)/],
])("%j is explained, and repeated only if that can help", (fault, isRepeated, expected) => {
  const [{ message, fix }] = new StoreFailure(fault, "write a", "s3:PutObject").problems;
  expect(`${message} ${fix}`).toMatch(expected);
  expect(message).not.toContain("Unknown");
  expect(isTransientFault(fault)).toBe(isRepeated);
});
