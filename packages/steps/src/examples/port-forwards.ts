import { causeOf, type Context, lenient, resolveInputs, UsageError, type Values } from "@slipway/core";
import { type Access, connect, type Forward, type OpenForward, openForward, tryForward } from "@slipway/kube";
import type { Tool } from "@slipway/terraform";
import { clusterInputs, readClusterAccess } from "../cluster/cluster-access.ts";
import { kubeconfig, namespace } from "../inputs/cluster.ts";
import { portForward } from "../inputs/terraform.ts";

/** Most runs of Terraform need no cluster, so a wrong setting for it stops only those that do. */
export const forwardInputs = {
  portForward,
  ...clusterInputs,
  kubeconfig: lenient(kubeconfig),
  namespace: lenient(namespace),
};

export interface Forwarding {
  access: Access;
  forwards: Forward[];
  namespace: string;
}

export async function readForwarding(
  { portForward: forwards }: Values<typeof forwardInputs>,
  context: Context,
): Promise<Forwarding | undefined> {
  if (forwards.length === 0) return undefined;
  const twice = forwards.find(
    (one) => one.localPort > 0 && forwards.some((other) => other !== one && other.localPort === one.localPort),
  );
  if (twice) throw new UsageError(`\`port-forward\` has the local port ${twice.localPort} twice.`);
  const inputs = await resolveInputs({ ...clusterInputs, namespace }, context);
  const access = await readClusterAccess(inputs, context);
  return { access, forwards, namespace: inputs.namespace ?? access.namespace };
}

/** Gives `work` a Terraform that has the local addresses in its environment. */
export async function withPortForwards<T>(
  context: Context,
  forwarding: Forwarding | undefined,
  { tool, dryRun = false }: { tool: Tool; dryRun?: boolean },
  work: (tool: Tool) => Promise<T>,
): Promise<T> {
  if (!forwarding) return work(tool);
  const { access, forwards, namespace } = forwarding;
  const cluster = await connect(context, access);
  const opened: OpenForward[] = [];
  try {
    for (const forward of forwards) {
      await tryForward(cluster, forward, namespace).catch((error: unknown) => {
        // The dry run of a first release has deployed no operator, and a plan on an empty state may need none.
        if (!dryRun || context.signal.aborted) throw error;
        context.log.warn(`The port-forward does not work now: ${causeOf(error)}`);
      });
      opened.push(await openForward(cluster, forward, namespace));
    }
    return await work({ ...tool, env: opened.reduce((env, one) => ({ ...env, ...one.env }), tool.env) });
  } finally {
    for (const one of opened) one.close();
  }
}
