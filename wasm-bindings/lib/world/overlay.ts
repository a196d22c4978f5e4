/** A store of edits on top of a world that is only read. */
import { areEqual } from "../../glue/runtime/arrays.js";
import { refuse } from "../../glue/runtime/checks.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { decodeManifest } from "../../glue/world/files.js";
import type { Supply } from "../open/supply.js";
import { BASE_KEY, isHashedKey, MANIFEST_KEY } from "../open/world/keys.js";
import { shelfAt, type WorldLocation } from "../open/world/locations.js";
import { Shelf } from "../open/world/shelf.js";
import { changedElsewhere } from "../open/world/snapshot.js";
import type { WorldStore } from "../open/world/types.js";
import { Beneath } from "./beneath.js";
import { targetOf } from "./destinations.js";

export interface Shelves {
  shelf: Shelf;
  /** Where saves go, if anywhere. */
  own: Shelf;
  beneath?: Beneath;
}

/** A store that is written to, and that is read before `base`. */
async function overlay(base: Shelf, top: Shelf, signal: AbortSignal): Promise<Omit<Shelves, "own">> {
  const [published, builtOn, saved] = await Promise.all([
    base.read(MANIFEST_KEY, signal),
    top.read(BASE_KEY, signal),
    top.read(MANIFEST_KEY, signal),
  ]);
  if (!published) return { shelf: base };
  if (saved && builtOn && !areEqual(builtOn, published)) {
    throw new TerraneError(
      "world_changed",
      `The edits in ${top.name} were made on another version of the world than the one that is now in ${base.name}. They have been left as they are.`,
      {
        advice: "Open the earlier version with them, or this one with an empty {store}.",
      },
    );
  }
  // Without a base it is a whole world, which will do if it is a copy of this one.
  if (saved && !builtOn && decodeManifest(saved).id !== decodeManifest(published).id)
    throw new TerraneError(
      "invalid_argument",
      `must be empty or hold this world's edits, but ${top.name} holds another world.`,
      { option: "store" },
    );
  let hasBase = saved !== undefined;
  const shelf = new Shelf({
    name: top.name,
    async read(key, own) {
      if (key === MANIFEST_KEY) return (await top.read(key, own)) ?? published;
      if (key === BASE_KEY) return undefined;
      const bytes = await top.read(key, own);
      if (bytes || !isHashedKey(key)) return bytes;
      const beneath = await base.read(key, own);
      if (beneath || areEqual(await base.read(MANIFEST_KEY, own), published)) return beneath;
      throw changedElsewhere(base);
    },
    async write(key, bytes) {
      if (!hasBase && key === MANIFEST_KEY) {
        await top.write(BASE_KEY, published);
        await top.flush();
        hasBase = true;
      }
      await top.write(key, bytes);
    },
    remove: (key) => top.remove(key),
    flush: () => top.flush(),
    exclusive: (save) => top.exclusive(save),
    ...(top.isListable && { list: () => top.list() }),
  });
  return { shelf, beneath: new Beneath(base, published) };
}

/** With `store`, edits go there, and the location is only read. */
export async function shelvesAt(
  location: WorldLocation,
  store: WorldStore | string | URL | undefined,
  supply: Supply,
  signal: AbortSignal,
): Promise<Shelves> {
  const base = await shelfAt(location, supply);
  const top = store === undefined ? base : await targetOf(store, "store");
  if (!(top instanceof Shelf)) refuse(store, "store", "a store or a folder's path");
  return { ...(top.isAt(base) ? { shelf: base } : await overlay(base, top, signal)), own: top };
}
