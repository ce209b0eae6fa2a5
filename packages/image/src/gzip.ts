import { createReadStream } from "node:fs";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { mebibyte } from "@slipway/core";

/** The usual level 6 takes over twice as long, for 3% in size. */
const compress = (piece: Buffer): Promise<Buffer> => promisify(gzip)(piece, { level: 4, chunkSize: mebibyte });

/** A gzip file is any number of members, so the pieces are compressed side by side, on Node's four threads. */
export async function* gzipped(file: string): AsyncGenerator<Buffer> {
  const pieces = createReadStream(file, { highWaterMark: mebibyte });
  yield* pieces.map(compress, { concurrency: 4 }) as AsyncIterable<Buffer>;
  if (pieces.bytesRead === 0) yield await compress(Buffer.alloc(0));
}
