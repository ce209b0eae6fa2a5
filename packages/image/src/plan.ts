/** A tag, and what the registry has under it. */
export interface TagState {
  tag: string;
  digest?: string;
  /** The hash of that image's inputs. Known only for releases, and only if Slipway built them. */
  inputs?: string;
}

export interface Wish {
  inputs: string;
  rebuild: boolean;
  overwrite: boolean;
}

export interface Plan {
  /** Releases that hold another image, and must not move. */
  conflicts: TagState[];
  /** The digest of an image that makes a build needless. */
  reuse?: string;
}

export type TagChange = "created" | "moved" | "unchanged";

/** A whole semantic version. `1.2` and `latest` are meant to move. `_` is how Helm spells a version's `+`. */
export function isRelease(tag: string): boolean {
  return /^v?\d+\.\d+\.\d+([-_][\w.-]+)?$/i.test(tag);
}

/** `kept` is the digest under the inputs' own tag. */
export function planPublish(wish: Wish, kept: string | undefined, tags: TagState[]): Plan {
  const releases = tags.filter(({ tag, digest }) => isRelease(tag) && digest !== undefined);
  const conflicts = wish.overwrite ? [] : releases.filter(({ inputs }) => inputs !== wish.inputs);
  if (wish.rebuild) return { conflicts };
  // A release's own image comes first: the inputs' tag may have moved on to a rebuild since.
  const released = releases.find(({ inputs }) => inputs === wish.inputs)?.digest;
  return { conflicts, reuse: wish.overwrite ? (kept ?? released) : (released ?? kept) };
}

/** What becomes of a tag when the image has this digest, or one that is not known yet. */
export function changeOf(wish: Wish, state: TagState, digest: string | undefined): TagChange {
  if (state.digest === undefined) return "created";
  const stays = isRelease(state.tag) && !wish.rebuild && !wish.overwrite;
  return stays || state.digest === digest ? "unchanged" : "moved";
}
