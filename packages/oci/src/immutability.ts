import type { HttpResponse } from "@slipway/http";

const refusals = [
  // Harbor, ECR, GitLab and Quay say "immutable"; Docker Hub and Artifact Registry say "immutability".
  /immutab/i,
  /cannot be overwritten/i,
  // Nexus.
  /does not allow updating/i,
  // Artifactory.
  /permissions? to (delete\/)?overwrite/i,
  // Azure, for a locked tag.
  /operation is disallowed/i,
];

/** Whether a refused write of a tag means that the tag may not move. Registries share no status or code for that. */
export function meansImmutable({ status, body }: Pick<HttpResponse, "status" | "body">): boolean {
  return status === 412 || refusals.some((words) => words.test(body.toString()));
}
