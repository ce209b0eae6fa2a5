// Each step leaves its record for `report`. That is a convenience, so no error here fails a step.
import { mkdir, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { causeOf, type Context, jsonOf, kindOfPath, writeFiles } from "@slipway/core";
import { maskRecord } from "./masking.ts";
import type { StepRecord } from "./records.ts";

type Job = Pick<Context, "jobFolder" | "log" | "secrets">;

export async function keepRecords({ jobFolder, log, secrets }: Job, records: StepRecord[]): Promise<void> {
  const folder = join(jobFolder, "results");
  const files = records.map((record) => {
    const use = record.id && record.id !== record.step ? `.${record.id.replace(/[^\w-]/g, "_")}` : "";
    const content = `${JSON.stringify(maskRecord(secrets, record), null, 2)}\n`;
    return { file: join(folder, `${record.step}${use}.json`), content };
  });
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await writeFiles(files);
  } catch (error) {
    log.warn(`The result could not be stored in ${folder}, so \`report\` will not show it. ${causeOf(error)}`);
  }
}

/** In the order in which they began. `unread` names the files that hold no record. */
export async function readRecords({ jobFolder, log }: Job): Promise<{ records: StepRecord[]; unread: string[] }> {
  const { recordSchema } = await import("./record-schema.ts");
  const folder = join(jobFolder, "results");
  const [records, unread]: [StepRecord[], string[]] = [[], []];
  const skip = (name: string) => (error: unknown) => {
    log.warn(`${join(folder, name)} cannot be read, so its result is missing from the report: ${causeOf(error)}`);
    unread.push(name || "results");
    return [];
  };
  const read = async (name: string): Promise<StepRecord[]> => {
    const { data } = recordSchema.safeParse(jsonOf(await readFile(join(folder, name), "utf8")));
    if (!data) throw new Error("it is incomplete, or it is not a result file of Slipway.");
    return [data];
  };
  const names = kindOfPath(folder) ? await readdir(folder).catch(skip("")) : [];
  for (const name of names.filter((one) => one.endsWith(".json")))
    records.push(...(await read(name).catch(skip(name))));
  return { records: records.sort((a, b) => a.startedAt - b.startedAt), unread };
}
