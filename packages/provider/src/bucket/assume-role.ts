import type { S3ClientConfig } from "@aws-sdk/client-s3";
import type { Environment } from "@slipway/core";
import type { IdTokenSource } from "@slipway/http";
import type { Location } from "./region.ts";

export interface Role {
  arn: string;
  idToken: IdTokenSource;
}

/** Exchanges the job's OIDC token for credentials. The SDK asks again when they expire. */
export function assumeRole(
  { arn, idToken }: Role,
  { endpoint, region }: Location,
  requestHandler: S3ClientConfig["requestHandler"],
  env: Environment,
): S3ClientConfig["credentials"] {
  // MinIO and Ceph serve STS at the store's own address.
  const isAws = endpoint === undefined || /\.amazonaws\.com(\.cn)?$/.test(new URL(endpoint).hostname);
  const clientConfig = { region, requestHandler, endpoint: env.AWS_ENDPOINT_URL_STS || (isAws ? undefined : endpoint) };
  return async () => {
    const { fromWebToken } = await import("@aws-sdk/credential-provider-web-identity");
    const webIdentityToken = await idToken();
    return fromWebToken({ roleArn: arn, roleSessionName: "slipway", webIdentityToken, clientConfig })();
  };
}
