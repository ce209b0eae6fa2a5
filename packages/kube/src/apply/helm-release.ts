import { count, gather, UsageError } from "@slipway/core";
import type { Change } from "./changes.ts";
import { ignoreStatus } from "../client/api-error.ts";
import { type Cluster, metadataOnly } from "../client/cluster.ts";
import { isCrd, type KubeObject, nameOf } from "../objects.ts";
import { isOurs } from "./ownership.ts";
import { isWorkload } from "../rollout/rollout.ts";

/**
 * Helm and Slipway would undo each other's changes. Throws for objects of an installed release, unless they are
 * adopted. For adopted objects, it returns what the user still has to do.
 */
export async function checkHelmReleases(cluster: Cluster, planned: Change[]): Promise<string[]> {
  const ofHelm = planned
    .filter(({ before }) => before && releaseOf(before) && !before.metadata.managedFields?.some(isOurs))
    // Teams upgrade CRDs separately from a release, because helm does not upgrade those in crds/.
    .filter(({ target }) => !isCrd(target.object) || target.release);
  const check = async ([release, changes]: [string, Change[]]): Promise<string[]> => {
    const [namespace = "", name = ""] = release.split("/");
    const [first, ...rest] = changes;
    const selector = `owner=helm,name=${name}`;
    const records = await cluster
      .json<{ items: unknown[] | null }>({
        path: `/api/v1/namespaces/${encodeURIComponent(namespace)}/secrets`,
        query: { labelSelector: `${selector},status notin (uninstalled,superseded)` },
        accept: metadataOnly,
      })
      .catch(ignoreStatus(403));
    if (!first || (records && !records.items?.length)) return [];
    const rendered = first.target.release ?? { name, namespace };
    const isSame = rendered.name === name && rendered.namespace === namespace;
    if (first.target.isAdopted && isSame)
      return [
        `The objects of the Helm release ${name} in ${namespace} are adopted. helm uninstall may still delete them, so remove only the release's record: kubectl delete secret --namespace ${namespace} --selector ${selector}`,
      ];
    throw new UsageError({
      message: `${nameOf(first.after)}${rest.length > 0 ? ` and ${count(rest.length, "more object")} belong` : " belongs"} to the Helm release ${name} in ${namespace}. Nothing was changed.`,
      // With a different release name, the chart would install a second operator.
      fix: `To deploy them with Slipway from now on, and no longer with helm, set ${isSame ? "" : `\`helm-release\` to ${name} and \`namespace\` to ${namespace}, and `}\`helm-adopt\` for one run.`,
    });
  };
  if (
    ofHelm.length === 0 &&
    planned.some(({ target, action }) => target.isAdopted && action === "created" && isWorkload(target.object))
  )
    cluster.context.log.warn(
      "`helm-adopt` is set, but none of these objects belongs to a Helm release. Check `helm-release` and `namespace`.",
    );
  return (await gather([...Map.groupBy(ofHelm, ({ before, after }) => releaseOf(before ?? after))].map(check))).flat();
}

/** "NAMESPACE/NAME", or "". */
function releaseOf({ metadata: { annotations = {} } }: KubeObject): string {
  const [namespace, name] = ["namespace", "name"].map((part) => annotations[`meta.helm.sh/release-${part}`]);
  return namespace && name ? `${namespace}/${name}` : "";
}
