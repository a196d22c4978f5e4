/** The world that is being checked, and where a finding in it is. */
import { overlapOf } from "../../../glue/runtime/rects.js";
import type { Rect } from "../../../glue/runtime/types.js";
import { hashOf } from "../../../glue/world/files.js";
import { coarsened, spacing, tileRect } from "../../../glue/world/grid.js";
import type { TileAddress, WorldMapName } from "../../../glue/world/types.js";
import { heldPath, isHeld } from "../../io/files.js";
import { show } from "../../io/request.js";
import type { Found } from "../../open/found.js";
import { isManifestPath, tileKey } from "../../open/world/keys.js";
import type { ListedTile } from "../../open/world/snapshot.js";
import type { StoredWorld } from "../../open/world/stored.js";
import { localPath, paths } from "../local.js";
import type { Log, Place } from "../log.js";
import type { Run } from "../run.js";
import { indices } from "../words.js";

export interface Subject {
  run: Run;
  log: Log;
  found: Found;
  world: StoredWorld;
}

export const MAP_WORDS: Record<WorldMapName, string> = {
  heights: "heights",
  holes: "holes",
  colors: "colours",
  biome: "biomes",
  water: "water",
  weights: "weights",
  weightLayers: "painted layers",
};

const bytesOf = (view: ArrayBufferView): Uint8Array =>
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** By their hashes, so that the core does the work. */
export const areEqual = (one: ArrayBufferView, other: ArrayBufferView): boolean =>
  hashOf(bytesOf(one)) === hashOf(bytesOf(other));

export const labelOf = (address: TileAddress): string =>
  `${indices(address)}${address.level > 0 ? ` of level ${address.level}` : ""}`;

/** Undefined for an archive. */
export const folderOf = ({ url }: Found): URL | undefined =>
  url && isManifestPath(url.pathname) ? new URL(".", url) : undefined;

/** A file of an archive has no name of its own. */
export function fileOf(found: Found, key: string): Pick<Place, "file"> {
  const folder = folderOf(found);
  if (!folder) return {};
  const url = new URL(key.split("/").map(encodeURIComponent).join("/"), folder);
  const path = localPath(url);
  return { file: path === undefined ? (isHeld(url) ? heldPath(url) : show(url)) : paths().show(path) };
}

/** In world metres. */
function positionOf({ grid }: StoredWorld, x: number, z: number): [x: number, z: number] {
  const [stepX, stepZ] = spacing(grid);
  return [grid.origin[0] + x * stepX, grid.origin[1] + z * stepZ];
}

export function middleOf(world: StoredWorld, { x0, z0, x1, z1 }: Rect): [x: number, z: number] {
  return positionOf(world, (x0 + x1) / 2, (z0 + z1) / 2);
}

/** The world's samples under a tile. */
export const squareOf = (world: StoredWorld, address: TileAddress): Rect =>
  overlapOf(coarsened(tileRect(world.grid, address), -address.level), world.extent);

/** Without a sample of the tile, its middle. */
export function placeOf({ found, world }: Subject, tile: ListedTile, sample?: [x: number, z: number]): Place {
  const { level, x, z, hash } = tile;
  const { x0, z0 } = tileRect(world.grid, tile);
  return {
    ...fileOf(found, tileKey(tile, hash)),
    tile: [x, z],
    level,
    ...(sample && { sample }),
    position: sample
      ? positionOf(world, (x0 + sample[0]) * 2 ** level, (z0 + sample[1]) * 2 ** level)
      : middleOf(world, squareOf(world, tile)),
  };
}
