/** Forces what a tight budget would do only now and then. */
import { linkOf } from "../../dist/glue/world/link.js";

/** Sends a world's viewer away, and evicts every tile but the roots. */
export async function evictAll(world) {
  world.update([]);
  await world.idle();
  const { tiles } = linkOf(world);
  for (const address of tiles.resident.toSorted((a, b) => a.level - b.level)) tiles.evict(address);
}
