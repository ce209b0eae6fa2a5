import type { Layout, layoutNames } from "./layout.ts";
import { listingLayout } from "./listing/listing-layout.ts";
import { staticLayout } from "./static/static-layout.ts";

export const layouts: Record<(typeof layoutNames)[number], Layout> = { static: staticLayout, listing: listingLayout };
