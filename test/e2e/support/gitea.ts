import { randomBytes } from "node:crypto";
import { chownSync, copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort, Site } from "../../sandbox/processes.ts";
import { must } from "./programs.ts";

const nobody = 65534;

/** A real Gitea on loopback, with one admin, whose token has every scope. Call `stop` when done. */
export async function startGitea() {
  const host = `127.0.0.1:${await freePort()}`;
  const [url, username, password] = [`http://${host}`, "shipper", randomBytes(16).toString("hex")];
  // Gitea does not run as root, and another user can enter neither the sandbox's TMPDIR nor, perhaps, the checkout.
  const site = new Site(mkdtempSync("/tmp/gitea-"));
  const stop = async () => {
    await site.stop();
    rmSync(site.folder, { recursive: true, force: true });
  };
  try {
    const [program, ...args] = await install(site, url);
    const env = { HOME: site.folder, TMPDIR: site.folder, USER: "" };
    const gitea = (...more) => must(program, [...args, ...more], { cwd: site.folder, env });
    await gitea("migrate");
    const created = await gitea(
      ...["admin", "user", "create", "--admin", `--username=${username}`, `--password=${password}`],
      ...["--email=shipper@example.com", "--must-change-password=false", "--access-token", "--access-token-scopes=all"],
    );
    await site.start({
      program,
      args: [...args, "web"],
      env,
      ready: async () => (await fetch(`${url}/api/healthz`)).ok,
    });
    return { url, host, username, password, token: /\b[\da-f]{40}\b/.exec(created)[0], stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Writes the settings, and returns the command that runs Gitea with them. */
async function install(site, url) {
  writeFileSync(
    site.path("app.ini"),
    `[server]
    HTTP_ADDR = 127.0.0.1
    HTTP_PORT = ${new URL(url).port}
    ROOT_URL = ${url}/
    DISABLE_SSH = true
    OFFLINE_MODE = true
    [database]
    DB_TYPE = sqlite3
    SQLITE_JOURNAL_MODE = WAL
    [security]
    INSTALL_LOCK = true
    [cron.update_checker]
    ENABLED = false
    [actions]
    DEFAULT_ACTIONS_URL = self
    [log]
    LEVEL = warn`.replace(/^ +/gm, ""),
  );
  const flags = [`--work-path=${site.folder}`, `--config=${site.path("app.ini")}`];
  if (process.getuid() !== 0) return ["gitea", ...flags];
  copyFileSync(await must("sh", ["-c", "command -v gitea"]), site.path("gitea"));
  for (const name of ["", "app.ini"]) chownSync(join(site.folder, name), nobody, nobody);
  return ["setpriv", `--reuid=${nobody}`, `--regid=${nobody}`, "--clear-groups", site.path("gitea"), ...flags];
}
