/** Worlds with one fault each, whose checksums and hashes are all right, as a faulty writer would leave them. */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as codec from "../../dist/glue/world/files.js";
import { childOf } from "../../dist/glue/world/grid.js";
import { mend, summarize, wholeChange } from "../../dist/glue/world/parents.js";
import { tileKey } from "../../dist/lib/open/world/keys.js";
import { temporaryFolder } from "./command.js";

/**
 * Gives a world's files with one tile changed. `change` gets the decoded tile, and `entry` what its parent will say of it. With
 * `mends: false` the maps of the levels above stay as they were.
 */
export function forged({ files: given }, [level, x, z], { change, entry, mends = true }) {
  const files = new Map(given);
  const manifest = codec.decodeManifest(files.get("manifest.bin"));
  const { grid, top, roots } = manifest;
  function rewrite(address, { hash }) {
    const key = tileKey(address, hash);
    const { tile, children } = codec.runNow(codec.decodeTileJob(grid, address, files.get(key)));
    files.delete(key);
    if (address.level > level) {
      const shift = address.level - 1 - level;
      const quarter = ((x >> shift) & 1) + 2 * ((z >> shift) & 1);
      const child = rewrite(childOf(address, quarter), children[quarter]);
      children[quarter] = child.entry;
      if (mends) mend(grid, tile, child.tile, child.entry.rect, wholeChange(grid));
    } else change?.(tile, grid);
    const file = codec.runNow(codec.encodeTileJob(grid, tile, children));
    files.set(tileKey(address, file.hash), file.bytes);
    const own = { ...summarize(grid, tile, children), hash: file.hash };
    if (address.level === level) entry?.(own);
    return { tile, entry: own };
  }
  const root = rewrite({ level: top, x: 0, z: 0 }, roots[3]).entry;
  return files.set("manifest.bin", codec.encodeManifest({ ...manifest, roots: [null, null, null, root] }));
}

/** The key of a tile's file. */
export const keyOf = (files, [level, x, z]) =>
  [...files.keys()].find((key) => key.includes(`/${level}_${x}_${z}_`));

/** A folder that lasts as long as the test. */
export function worldOnDisk(context, files, name = "island.world") {
  const folder = join(temporaryFolder(context), name);
  for (const [key, bytes] of files) {
    mkdirSync(dirname(join(folder, key)), { recursive: true });
    writeFileSync(join(folder, key), bytes);
  }
  return folder;
}

/** As if a folder had been dropped on a page. `onRead` is called with each key that is read. */
export const dropped = (files, onRead) =>
  new Map(
    Array.from(files, ([key, bytes]) => [
      `island.world/${key}`,
      async () => {
        onRead?.(key);
        return new Blob([bytes]);
      },
    ]),
  );
