import { join, relative, resolve } from "node:path";
import { kindOfPath, listed } from "@slipway/core";
import { type Job, parseJobs, spell } from "./jobs.ts";
import { controllerGenCalls, unknown } from "./makefile.ts";

/** An input that is set outranks the Makefile, which outranks the input's default. */
interface Choice<T> {
  value: T;
  isSet: boolean;
}

export interface GeneratorSettings {
  directory: string;
  generators: string[];
  api: Choice<string[]>;
  crdOutput: Choice<string>;
  headerFile: Choice<string | undefined>;
}

const goals = ["manifests", "generate"];
const always = ["crd", "object"];

/** The jobs that can be read in full, and the calls that cannot. */
function jobsInMakefile(text: string, targets: string[] | undefined): { jobs: Job[]; unread: string[] } {
  const calls = controllerGenCalls(text, targets).map(({ folder, args }) => {
    const jobs = parseJobs(args, folder);
    for (const job of jobs) {
      // Slipway fills in the year. The other two shaped v1beta1 CRDs only, and controller-gen refuses them since v0.7.
      delete job.args.year;
      delete job.args.trivialVersions;
      delete job.args.preserveUnknownFields;
    }
    return { args, jobs };
  });
  const isKnown = (job: Job): boolean => !JSON.stringify(job).includes(unknown);
  return {
    jobs: calls.flatMap(({ jobs }) => jobs.filter(isKnown)),
    unread: calls
      .filter(({ jobs }) => !jobs.every(isKnown))
      .map(({ args }) => args.join(" ").replaceAll(unknown, "$(…)")),
  };
}

/** The value of `generators` for a Makefile: what it runs besides a plain `crd` and `object`. */
export function generatorsInMakefile(text: string): string | undefined {
  const usual = jobsInMakefile(text, goals).jobs;
  const jobs = usual.length > 0 ? usual : jobsInMakefile(text, undefined).jobs;
  const firsts = jobs.filter((job) => job === jobs.find(({ name }) => name === job.name));
  const others = firsts.filter(({ name }) => !always.includes(name));
  const words = [
    ...firsts.map(spell).filter((word) => !/^(crd|object(:headerFile="hack\/boilerplate\.go\.txt")?)$/.test(word)),
    ...others
      .filter(({ name, output }) => output !== undefined && output !== `config/${name}`)
      .map(({ name, output }) => `output:${name}:dir=${JSON.stringify(output)}`),
  ];
  return words.join(" ") || undefined;
}

/** What to run: the Makefile's generators, or those that `generators` names, with the Makefile's options beneath. */
export function planGenerators(makefile: string, settings: GeneratorSettings): { jobs: Job[]; warnings: string[] } {
  const { directory, generators, api, crdOutput, headerFile } = settings;
  const made = jobsInMakefile(makefile, goals);
  const asked = parseJobs(generators);
  const names = new Set([...always, ...(generators.length > 0 ? asked : made.jobs).map(({ name }) => name)]);
  const apiTrees = api.value.map((folder) => join(folder, "..."));

  const jobs = [...names].flatMap((name): Job[] => {
    const [own, same] = [asked.find((job) => job.name === name), made.jobs.filter((job) => job.name === name)];
    const isCrdOutput = ({ output }: Job): boolean => resolve(directory, output ?? "") === crdOutput.value;
    const main = same.find(isCrdOutput) ?? same[0];
    const flags = [...(main?.flags ?? []), ...generators.filter((word) => word.startsWith("-"))];
    const job: Job = { name, args: { ...main?.args, ...own?.args }, flags };
    // RBAC and webhook markers sit with the controllers, outside the API folders.
    if (!always.includes(name))
      Object.assign(job, { paths: own?.paths ?? main?.paths, output: own?.output ?? main?.output });
    else job.paths = (api.isSet ? undefined : main?.paths) ?? apiTrees;

    if (name === "crd") {
      const followsMakefile = main && !crdOutput.isSet && !kindOfPath(crdOutput.value);
      job.output = followsMakefile ? (main.output ?? crdOutput.value) : crdOutput.value;
    }
    if (name === "object") {
      job.output = main?.output;
      const usesInput = headerFile.isSet || (!main && !own);
      if (usesInput && headerFile.value && !own?.args.headerFile) job.args.headerFile = headerFile.value;
    }
    return [job, ...same.filter((other) => other !== main)];
  });

  const left = [...new Set(made.jobs.map(({ name }) => name))].filter((name) => !names.has(name));
  const crdFolder = resolve(directory, jobs[0]?.output ?? "");
  const warnings = [
    ...made.unread.map(
      (call) =>
        `The Makefile runs controller-gen with a value that only make can work out: ${call}. That part is left out, unless \`generators\` gives it.`,
    ),
    left.length > 0 &&
      `The Makefile also runs ${listed(left)}, which \`generators\` does not name. Those files are not generated or checked.`,
    crdFolder !== crdOutput.value &&
      `The Makefile writes the CRDs to ${relative(directory, crdFolder)}. Set \`crd-output\` and \`crds\` to that folder.`,
  ];
  return { jobs, warnings: warnings.filter((warning) => warning !== false) };
}
