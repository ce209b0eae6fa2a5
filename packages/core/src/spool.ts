import { randomUUID } from "node:crypto";
import { type FileHandle, open } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";

const pollMs = 25;

/** A file that a child writes its output to. Unlike a pipe, it does not end the child if the reader is killed. */
export function openSpool(folder: string): Promise<FileHandle> {
  return open(join(folder, `${randomUUID()}.log`), "ax+", 0o600);
}

/** Reads the file as it grows, until the writer has ended, and closes it. */
export function follow(spool: FileHandle, hasEnded: () => boolean): Readable {
  async function* chunks(): AsyncGenerator<Buffer> {
    for (let position = 0, isLast = false; ; isLast = hasEnded()) {
      const { buffer, bytesRead } = await spool.read({ position });
      position += bytesRead;
      if (bytesRead > 0) yield buffer.subarray(0, bytesRead);
      else if (isLast) return spool.close();
      else await sleep(pollMs);
    }
  }
  return Readable.from(chunks());
}
