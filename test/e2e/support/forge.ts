import { until } from "../../sandbox/processes.ts";
import { must, unique } from "./programs.ts";

/** Pushes a local repository's main to a new one on Gitea. */
export async function hostOn(gitea, cwd) {
  const api = async (method, path, body, authorization = `token ${gitea.token}`) => {
    const response = await fetch(`${gitea.url}/api/v1${path}`, {
      method,
      headers: { authorization, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return response.json();
  };
  const { full_name: name } = await api("POST", "/user/repos", { name: unique("operator"), default_branch: "main" });
  const push = (refspec) =>
    must("git", ["push", "--force", `http://${gitea.username}:${gitea.token}@${gitea.host}/${name}.git`, refspec], {
      cwd,
    });
  await push("main");

  return {
    name,
    api,
    env: { GITHUB_API_URL: `${gitea.url}/api/v1`, GITHUB_SERVER_URL: gitea.url, GITHUB_REPOSITORY: name },
    comments: (number) => api("GET", `/repos/${name}/issues/${number}/comments`),
    pulls: () => api("GET", `/repos/${name}/pulls`),
    /** Opens a pull request from HEAD. */
    async propose() {
      const head = unique("branch");
      await push(`HEAD:refs/heads/${head}`);
      return until("Gitea to learn of the push", () =>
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
