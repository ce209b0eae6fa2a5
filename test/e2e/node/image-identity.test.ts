import { chmodSync, readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { configOf, crane, goProgram, koProject, login, newImage, pushBase, tagsOf } from "../support/images.ts";
import { cliEntry, folderWith, must, start, succeeds, unique } from "../support/programs.ts";
import { releasedBundle } from "../support/released.ts";
import { commitFiles, gitIn, repositoryWith } from "../support/repositories.ts";

const revision = "org.opencontainers.image.revision";
const project = { Dockerfile: "FROM scratch\nCOPY . /\n", ".dockerignore": ".*\n*.md\nslipway.yaml\n", "dir/f": "one" };

/** Publishes from `cwd`, with the umask and by the version of Slipway that are given. */
async function attempt(cwd, inputs, { env, umask = "022", entry = cliEntry } = {}) {
  const flags = Object.entries(inputs).map(([name, value]) => `--${name}=${value}`);
  const command = [process.execPath, entry, "image-publish", ...flags, "--json"];
  const ran = await start("sh", ["-c", `umask ${umask}; exec "$@"`, "sh", ...command], {
    cwd,
    env: { ...login, ...env },
  });
  return { ...ran, ...(ran.status === 0 && JSON.parse(ran.stdout)) };
}
const publish = (...args) => succeeds(attempt(...args));
const labelsOf = async (ran) => (await configOf(ran["image-ref"])).config.Labels;

async function unpacked(ran) {
  const folder = folderWith();
  await crane("export", ran["image-ref"], join(folder, "image.tar"));
  await must("tar", ["-xpf", "image.tar"], { cwd: folder });
  return folder;
}

async function clone(origin, umask) {
  const folder = join(folderWith(), "clone");
  await must("sh", ["-c", `umask ${umask}; git clone --quiet "$0" "$1"`, origin, folder]);
  return folder;
}

/** The real program, with shell commands that run in the checkout just before and after it builds. */
async function disturbed(program, cwd, before, after = ":") {
  const real = await must("which", [program]);
  const script = `#!/bin/sh
case "$1 $2" in "buildx build" | "build "*) ;; *) exec ${real} "$@" ;; esac
(cd ${cwd} && ${before}); ${real} "$@" || exit; cd ${cwd} && ${after}
`;
  return { env: { PATH: `${folderWith({ [program]: script })}:${process.env.PATH}` } };
}

describe.each(["docker", "buildah"])("%s", (builder) => {
  test("builds what was hashed, with git's permissions, whatever is edited meanwhile", async () => {
    const named = builder === "buildah" ? { "build-contexts": "more=more" } : {};
    const Dockerfile = `${project.Dockerfile}${builder === "buildah" ? "COPY --from=more g /new/g\n" : "COPY more/g /new/g\n"}`;
    const origin = await repositoryWith({ ...project, Dockerfile, "more/g": "one", run: "#!/bin/sh", "a.md": "" });
    const [cwd, inputs] = [await clone(origin, "077"), { builder, image: newImage(), ...named }];
    const edits = "echo two | tee dir/f more/g added; rm run .dockerignore; echo 'FROM scratch' > Dockerfile";
    const first = await publish(cwd, inputs, { ...(await disturbed(builder, cwd, edits)), umask: "077" });
    expect(first.stderr).toMatch(/without later changes: \.dockerignore, Dockerfile, dir\/f, more\/g and run/);

    const folder = await unpacked(first);
    const listing = await must("find", ["-mindepth", "1", "!", "-name", "image.tar", "-printf", "%P %m\n"], {
      cwd: folder,
    });
    expect(listing.split("\n").sort().join()).toBe(
      "Dockerfile 644,dir 755,dir/f 644,more 755,more/g 644,new 755,new/g 644,run 755",
    );
    expect(["dir/f", "new/g"].map((name) => readFileSync(join(folder, name), "utf8"))).toEqual(["one", "one"]);
    expect(statSync(join(cwd, "dir")).mode & 0o777).toBe(0o700);
    expect(await publish(await clone(origin, "002"), inputs)).toMatchObject({
      "image-ref": first["image-ref"],
      reused: true,
    });
  });
});

test("without git, permissions stay; an edit is built though size and time are the same; a local cache is no input", async () => {
  const [cwd, inputs] = [folderWith(project), { image: newImage(), tag: "dev" }];
  const file = join(cwd, "dir/f");
  chmodSync(file, 0o600);
  for (const word of ["one", "two"]) {
    folderWith({ "dir/f": word }, cwd);
    utimesSync(file, 1, 1);
    const built = join(await unpacked(await publish(cwd, inputs)), "dir/f");
    expect([readFileSync(built, "utf8"), statSync(built).mode & 0o777]).toEqual([word, 0o600]);
  }
  folderWith({ "cache/index.json": "{}" }, cwd);
  expect((await publish(cwd, { ...inputs, "build-cache-to": "type=local,dest=cache" })).reused).toBe(true);
});

test("uncommitted edits get neither the commit's tag nor its label, and a refusal names what differs", async () => {
  const [cwd, image] = [await repositoryWith({ ...project, "slipway.yaml": "namespace: a\n" }), newImage()];
  const commit = await gitIn(cwd, "rev-parse", "HEAD");
  folderWith({ "notes.md": "no input", "slipway.yaml": "namespace: b\n" }, cwd);
  const clean = await publish(cwd, { image, tag: `1.0.0,${commit.slice(0, 12)}` });
  expect((await labelsOf(clean))[revision]).toBe(commit);

  const value = unique("value");
  folderWith({ "dir/f": "two", "slipway.yaml": `build-args:\n  WORD: ${value}\n` }, cwd);
  const dirty = await publish(cwd, { image, "image-labels": `${revision}=${commit}` });
  expect(dirty["image-ref"]).toMatch(/:dirty-[\da-f]{12}@/);
  expect(dirty.stderr).toMatch(/is tagged dirty-\w+, not with the commit.*: dir\/f and slipway\.yaml\./);
  expect(JSON.stringify(await labelsOf(dirty))).not.toMatch(new RegExp(`${commit}|${value}`));

  const tags = await tagsOf(image);
  const named = await attempt(cwd, { image, tag: `dev,pr-7-${commit.slice(0, 7)}` });
  expect([named.status, named.stderr]).toEqual([1, expect.stringMatching(/The tag pr-7-\w+ names a commit/)]);
  const release = await attempt(cwd, { image, tag: "1.0.0" });
  expect(release.stderr).toContain("These inputs differ: the build argument WORD (added) and dir/f.");
  expect(await tagsOf(image)).toEqual(tags);

  await commitFiles(cwd);
  const next = await gitIn(cwd, "rev-parse", "--short=12", "HEAD");
  expect(await publish(cwd, { image })).toMatchObject({
    "image-ref": `${image}:${next}@${dirty.digest}`,
    reused: true,
  });
  expect(await crane("digest", `${image}:${commit.slice(0, 12)}`)).toBe(clean.digest);
});

describe("ko", () => {
  let base;
  beforeAll(async () => {
    base = await pushBase();
  });
  const printing = (template) => ({
    ".ko.yaml": `defaultBaseImage: ${base}\ndefaultLdflags: ['-X main.word=${template}']\n`,
    "go.mod": "module example.com/operator\n\ngo 1.24\n",
    "cmd/main.go": "package main\n\nvar word string\n\nfunc main() { println(word) }\n",
    "slipway.yaml": "builder: ko\n",
  });
  const wordOf = async (ran) => (await start(join(await unpacked(ran), "ko-app/cmd"), [])).stderr.trim();

  test("pushes nothing that was edited during the build, builds again after an undone edit, and ignores other files", async () => {
    const [cwd, inputs] = [koProject(base, { edited: goProgram("two") }), { image: newImage(), tag: "1.0.0" }];
    const once = join(folderWith(), "once");
    const edited = await attempt(cwd, inputs, await disturbed("ko", cwd, "cp edited cmd/main.go"));
    expect([edited.status, edited.stderr]).toEqual([1, expect.stringContaining("nothing was pushed: cmd/main.go.")]);

    folderWith({ "cmd/main.go": goProgram("one"), extra: 'package main\n\nfunc init() { print("extra") }\n' }, cwd);
    const add = `date > report.txt; if mkdir ${once}; then cp extra cmd/extra.go; fi`;
    const undone = await publish(cwd, inputs, await disturbed("ko", cwd, add, "rm -f cmd/extra.go"));
    expect([await wordOf(undone), undone.stderr.match(/Building again/g).length]).toEqual(["one", 1]);
  });

  test("hashes what its templates read, and counts any edit that they can see", async () => {
    const template = '{{.Git.Tag}}/{{index .Env "WORD"}}/{{.Git.TreeState}}';
    const cwd = await repositoryWith({ ...printing(template), ".dockerignore": "*.md", "notes.md": "" });
    const [image, env] = [newImage(), { WORD: "a" }];
    await publish(cwd, { image, tag: "1.0.0" }, { env });
    await gitIn(cwd, "tag", "v1.0.0");
    const refused = await attempt(cwd, { image, tag: "1.0.0" }, { env: { WORD: "b" } });
    expect(refused.stderr).toContain("These inputs differ: ko's {{.Env.WORD}} and ko's {{.Git.Tag}}.");
    const dirty = await publish(folderWith({ "notes.md": "edited" }, cwd), { image }, { env });
    expect(dirty.stderr).toMatch(/is tagged dirty-.*edits: notes\.md\./);
    expect(await wordOf(dirty)).toBe("v1.0.0/a/dirty");
  });

  test("reuses nothing with a template that is not understood, and keeps a release only if the build gives it again", async () => {
    const [cwd, inputs] = [folderWith(printing("{{with .Env}}{{.WORD}}{{end}}")), { image: newImage(), tag: "1.0.0" }];
    const first = await publish(cwd, inputs, { env: { WORD: "a" } });
    expect(first.stderr).toContain(`Reuse is off: Slipway cannot tell what ko's template "{{with .Env}}" reads.`);
    expect(await publish(cwd, inputs, { env: { WORD: "a" } })).toMatchObject({ digest: first.digest, reused: false });
    const other = await attempt(cwd, inputs, { env: { WORD: "b" } });
    expect([other.status, other.stderr]).toEqual([1, expect.stringContaining("this build gave a different image")]);
    expect(await tagsOf(inputs.image)).toEqual(["1.0.0"]);
  });
});

test("images that the released Slipway pushed are recognised, and their faults are not handed on", async ({ skip }) => {
  const earlier = { entry: (await releasedBundle(skip)).entry };
  const [cwd, image] = [await repositoryWith(project), newImage()];

  const closed = await publish(await clone(cwd, "077"), { image, tag: "1.0.0" }, earlier);
  const again = await publish(cwd, { image, tag: "1.0.0" });
  expect(again).toMatchObject({
    digest: closed.digest,
    reused: true,
    stderr: expect.stringContaining("permissions of that checkout"),
  });
  expect(statSync(join(await unpacked(await publish(cwd, { image, tag: "1.0.1" })), "dir/f")).mode & 0o777).toBe(0o644);

  folderWith({ "dir/f": "two" }, cwd);
  const refused = await attempt(cwd, { image, tag: "1.0.0" });
  expect(refused.stderr).toContain("stored only the hash, so it is not known which inputs differ");
  await publish(cwd, { image, tag: "dev" }, earlier);
  await commitFiles(cwd);
  const committed = await publish(cwd, { image });
  expect([committed.reused, (await labelsOf(committed))[revision]]).toEqual([
    false,
    await gitIn(cwd, "rev-parse", "HEAD"),
  ]);
});
