// Other people's actions come from github.com, and most download a tool. The sandbox has no network, but has the tools.
import { folderWith } from "./programs.ts";

/** As `OWNER/REPO@COMMIT`. */
export const otherActionsIn = (workflow) => [...new Set(workflow.match(/(?<=uses: )[\w-]+\/[\w-]+@[\da-f]{40}/g))];

const standIn = (code) =>
  folderWith({ "action.yml": "name: Stand-in\nruns: { using: node24, main: main.mjs }\n", "main.mjs": code });

/** It only says what it was asked for. */
export const idleStandIn = () =>
  standIn(`
    const inputs = Object.entries(process.env).filter(([name]) => name.startsWith("INPUT_"));
    console.log("asked for", JSON.stringify(Object.fromEntries(inputs.map(([name, value]) => [name.slice(6).toLowerCase(), value]))));`);

/** The inputs of every stand-in that ran, from a job's log. */
export const askedFor = (log) =>
  Object.assign({}, ...[...log.matchAll(/asked for (\{.*)/g)].map(([, inputs]) => JSON.parse(inputs)));

/** As actions/checkout does, it fetches one commit unless `fetch-depth` is 0. It leaves no login behind. */
export const checkoutStandIn = () =>
  folderWith({
    "action.yml": `name: Stand-in
inputs: { ref: {}, fetch-depth: { default: "1" }, token: { default: "\${{ github.token }}" } }
runs: { using: node24, main: main.mjs }
`,
    "main.mjs": `
      import { execFileSync } from "node:child_process";
      const { env } = process;
      const login = \`http.extraHeader=Authorization: token \${env.INPUT_TOKEN}\`;
      const git = (...args) => execFileSync("git", ["-c", login, ...args], { cwd: env.GITHUB_WORKSPACE });
      const history = env["INPUT_FETCH-DEPTH"] === "0" ? ["+refs/heads/*:refs/remotes/origin/*"] : ["--depth=1"];
      git("init", "--quiet");
      git("config", "remote.origin.url", \`\${env.GITHUB_SERVER_URL}/\${env.GITHUB_REPOSITORY}\`);
      git("fetch", "--quiet", "origin", ...history, env.GITHUB_REF);
      const branch = env.INPUT_REF ? undefined : /^refs\\/heads\\/(.+)/.exec(env.GITHUB_REF)?.[1];
      git("checkout", "--quiet", "--force", ...(branch ? ["-B", branch] : ["--detach"]), env.INPUT_REF || env.GITHUB_SHA);`,
  });
