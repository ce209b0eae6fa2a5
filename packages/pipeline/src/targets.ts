import { bucket } from "./targets/bucket.ts";
import { cluster } from "./targets/cluster.ts";
import { push } from "./targets/push.ts";
import { registryHost } from "./targets/registry-host.ts";

/** Each check reaches one target with the user's credentials, and changes nothing. */
export const targetChecks = { cluster, push, bucket, "registry-host": registryHost };
