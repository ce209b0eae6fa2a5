import { until } from "../../sandbox/processes.ts";
import { must, unique } from "./programs.ts";

/** Calls Gitea's API as its admin, unless another login is given. */
export const apiOf =
  (gitea) =>
  async (method, path, body, authorization = `token ${gitea.token}`) => {
    const response = await fetch(`${gitea.url}/api/v1${path}`, {
      method,
      headers: { authorization, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text.slice(0, 1000)}`);
    return text && response.headers.get("content-type").includes("json") ? JSON.parse(text) : text;
  };

export const pushTo = (gitea, name, cwd, ...refspecs) =>
  must("git", ["push", "--force", `http://${gitea.username}:${gitea.token}@${gitea.host}/${name}.git`, ...refspecs], {
    cwd,
  });

/** Pushes a local repository's main to a new one on Gitea. */
export async function hostOn(gitea, cwd) {
  const api = apiOf(gitea);
  const { full_name: name } = await api("POST", "/user/repos", { name: unique("operator"), default_branch: "main" });
  const push = (refspec) => pushTo(gitea, name, cwd, refspec);
  await push("main");
  await until("Gitea to learn of the push", async () => !(await api("GET", `/repos/${name}`)).empty);

  async function fork() {
    const { username: organization } = await api("POST", "/orgs", { username: unique("stranger") });
    return (await api("POST", `/repos/${name}/forks`, { organization })).full_name;
  }

  return {
    name,
    api,
    push,
    env: { GITHUB_API_URL: `${gitea.url}/api/v1`, GITHUB_SERVER_URL: gitea.url, GITHUB_REPOSITORY: name },
    comments: (number) => api("GET", `/repos/${name}/issues/${number}/comments`),
    pulls: () => api("GET", `/repos/${name}/pulls`),
    /** Opens a pull request from HEAD. */
    async propose({ fromFork = false } = {}) {
      const [source, branch] = [fromFork ? await fork() : name, unique("branch")];
      await pushTo(gitea, source, cwd, `HEAD:refs/heads/${branch}`);
      const head = fromFork ? `${source.split("/")[0]}:${branch}` : branch;
      // A pull request that is older than Gitea's notice of the push gets a second run.
      await until("Gitea to learn of the push", () => api("GET", `/repos/${source}/branches/${branch}`));
      return until("the pull request", () =>
        api("POST", `/repos/${name}/pulls`, { head, base: "main", title: "A change" }),
      );
    },
    token: async (scopes, user = gitea) =>
      (
        await api(
          "POST",
          `/users/${user.username}/tokens`,
          { name: unique("token"), scopes },
          `Basic ${btoa(`${user.username}:${user.password}`)}`,
        )
      ).sha1,
  };
}
