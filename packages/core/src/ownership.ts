// Tells a folder that a run is using from one that a killed run has left. Node has no file locks, so the owner's
// processes are written down. A process of another machine or container cannot be asked, so owners also touch the file.
import { appendFileSync, readFileSync, readlinkSync } from "node:fs";
import { mkdir, readdir, readFile, stat, utimes, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { removeFolder } from "./files.ts";

const touchMs = 5000;
const silenceMs = 60_000;
const ownerName = /^slipway-owner-(\d+)$/;

/** The owner files of this process. */
const held = new Set<string>();

export interface Ownership {
  /** When the run that had the folder before was last known to be alive. */
  abandonedAt?: number;
  /** Removes the folder. */
  release(): Promise<void>;
}

/** Within it, a process id means one process. */
function processSpace(): string {
  try {
    return readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim() + readlinkSync("/proc/self/ns/pid");
  } catch {
    return hostname();
  }
}

/** Nothing for a process that has ended. On Linux it includes the start time, as ids are used again. */
function identify(pid: number): string | undefined {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EPERM") return undefined;
  }
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").replace(/.*\) /s, "").split(" ");
    // A container's first process often never collects the orphans that have ended.
    return fields[0] === "Z" ? undefined : `${pid} ${fields[19] ?? ""}`;
  } catch {
    return String(pid);
  }
}

/** Each takeover adds a file with the next number. Only one of several runs can create it. */
async function lastOwner(folder: string): Promise<{ number: number; seenAt: number; isAlive: boolean } | undefined> {
  const numbers = (await readdir(folder)).flatMap((name) => ownerName.exec(name)?.[1] ?? []).map(Number);
  if (numbers.length === 0) return undefined;
  const number = Math.max(...numbers);
  const file = join(folder, `slipway-owner-${number}`);
  const [space, ...processes] = (await readFile(file, "utf8")).trim().split("\n");
  const { mtimeMs } = await stat(file);
  const isAlive =
    space === processSpace()
      ? processes.some((one) => identify(parseInt(one)) === one)
      : Date.now() - mtimeMs < silenceMs;
  return { number, seenAt: mtimeMs + touchMs, isAlive };
}

export async function checkOwner(folder: string): Promise<"none" | "alive" | "gone"> {
  const owner = await lastOwner(folder).catch(() => undefined);
  return owner ? (owner.isAlive ? "alive" : "gone") : "none";
}

/** Makes the folder if it is missing. Returns `undefined` while another run owns it. */
export async function takeOwnership(folder: string): Promise<Ownership | undefined> {
  await mkdir(folder, { recursive: true });
  try {
    const last = await lastOwner(folder);
    if (last?.isAlive) return undefined;
    const file = join(folder, `slipway-owner-${(last?.number ?? 0) + 1}`);
    await writeFile(file, "", { flag: "wx" });
    appendLines(file, `${processSpace()}\n${identify(process.pid) ?? ""}`);
    held.add(file);
    const timer = setInterval(() => void utimes(file, new Date(), new Date()).catch(() => undefined), touchMs).unref();
    const release = (): Promise<void> => {
      clearInterval(timer);
      held.delete(file);
      return removeFolder(folder);
    };
    return { abandonedAt: last?.seenAt, release };
  } catch (error) {
    // Another run has just taken the folder, or has just removed it.
    if (/^(EEXIST|ENOENT)$/.test((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

/** For a child that keeps running if Slipway is killed: the folders stay in use for as long as it runs. */
export function shareOwnership(pid: number): void {
  const child = identify(pid);
  if (child) for (const file of held) appendLines(file, child);
}

function appendLines(file: string, lines: string): void {
  try {
    appendFileSync(file, `${lines}\n`);
  } catch {
    // The disk is full. That stops no run: the file's time still shows that its owner is alive.
  }
}
