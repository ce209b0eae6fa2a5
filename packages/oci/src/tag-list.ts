import { Failure } from "@slipway/core";
import * as z from "zod";
import { decode } from "./formats.ts";
import type { Registry } from "./registry.ts";

const pageSchema = z.object({ tags: z.array(z.string()).nullish() });

/** ECR refuses a larger page. */
const tagsPerPage = 1000;
const mostPages = 1000;

/** All tags of the repository. A repository that does not exist has none. */
export async function listTags(registry: Registry): Promise<string[]> {
  const tags: string[] = [];
  let next = `tags/list?n=${tagsPerPage}`;
  for (let page = 0; page < mostPages; page++) {
    const reply = await registry.withRetries(() => registry.find(next, { method: "GET" }));
    if (!reply && page === 0) return [];
    if (!reply) throw new Failure(`${registry.repository.name} did not serve page ${page + 1} of its tags (404).`);
    for (const tag of decode(reply.body, pageSchema, "The list of tags").tags ?? []) tags.push(tag);
    const [, link] = /<([^>]+)>[^,]*\brel="?next\b/.exec(reply.headers.link ?? "") ?? [];
    if (link === undefined) return tags;
    next = new URL(link, reply.request.url).href;
  }
  throw new Failure(`The list of tags of ${registry.repository.name} has more than ${mostPages} pages.`);
}
