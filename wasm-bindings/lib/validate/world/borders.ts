/** Compares the samples that a world's leaves share, as the leaves come depth first. It keeps only the borders that wait for a neighbour. */
import { hasSamples, overlapOf, rowsOf, widthOf } from "../../../glue/runtime/rects.js";
import type { Rect } from "../../../glue/runtime/types.js";
import { addressKey, tileRect } from "../../../glue/world/grid.js";
import {
  blankMap,
  copyMaps,
  groundOf,
  windowOf,
  WORLD_MAPS,
  type MapWindow,
} from "../../../glue/world/maps.js";
import type { TileAddress, WorldMapName, WorldTile } from "../../../glue/world/types.js";
import type { ListedTile } from "../../open/world/snapshot.js";
import { counted, indices, rounded } from "../words.js";
import { areEqual, MAP_WORDS, placeOf, type Subject } from "./subject.js";

/** The way to the neighbour that comes later, and the side on which that one meets it. A corner is shared diagonally too. */
const WAYS = [
  { x: 1, z: 0, side: "western border" },
  { x: 0, z: 1, side: "northern border" },
  { x: 1, z: 1, side: "north-western corner" },
  { x: -1, z: 1, side: "north-eastern corner" },
  { x: 1, z: -1, side: "south-western corner" },
] as const;

interface Border extends MapWindow {
  from: TileAddress;
  side: string;
}

/** In the order of the walk, the axis that differs at the higher bit decides, and z where both do. */
function comesAfter(one: TileAddress, other: TileAddress): boolean {
  return Math.clz32(one.z ^ other.z) <= Math.clz32(one.x ^ other.x) ? one.z > other.z : one.x > other.x;
}

/** A map that a tile lacks is blank. */
function valuesOf(window: MapWindow, name: WorldMapName, rect: Rect): Float32Array | Uint8Array {
  const values = blankMap(name, rect);
  copyMaps(window, { rect, maps: { [name]: values } }, rect, [name]);
  return values;
}

export class Borders {
  readonly #subject: Subject;
  /** By the leaf that they wait for. */
  readonly #waiting = new Map<string, { leaf: TileAddress; borders: Border[] }>();

  constructor(subject: Subject) {
    this.#subject = subject;
  }

  add(listed: ListedTile, tile: WorldTile): void {
    const { grid } = this.#subject.world;
    const [window, ground] = [windowOf(grid, tile), groundOf(grid, tile)];
    const borders = this.#waiting.get(addressKey(listed))?.borders ?? [];
    // Where a border differs at a corner, that corner is not told again.
    let isSound = true;
    for (const border of borders.sort(
      (a, b) => Number(a.side.endsWith("corner")) - Number(b.side.endsWith("corner")),
    ))
      if (isSound || border.side.endsWith("border"))
        isSound = this.#compare(listed, window, border, overlapOf(border.rect, ground)) && isSound;
    for (const { x, z, side } of WAYS) {
      const leaf = { level: 0, x: tile.x + x, z: tile.z + z };
      const rect = overlapOf(ground, tileRect(grid, leaf));
      if (!hasSamples(rect) || !comesAfter(leaf, tile)) continue;
      const border = { rect, maps: {}, from: { level: 0, x: tile.x, z: tile.z }, side };
      copyMaps(window, border, rect);
      const waiting = this.#waiting.get(addressKey(leaf)) ?? { leaf, borders: [] };
      this.#waiting.set(addressKey(leaf), waiting);
      waiting.borders.push(border);
    }
  }

  /** No leaf under this tile is still to come. */
  close({ level, x, z }: TileAddress): void {
    if (level === 0) this.#waiting.delete(addressKey({ level, x, z }));
    else
      for (const [key, { leaf }] of this.#waiting)
        if (leaf.x >> level === x && leaf.z >> level === z) this.#waiting.delete(key);
  }

  /** Whether they agree. */
  #compare(listed: ListedTile, window: MapWindow, border: Border, rect: Rect): boolean {
    if (!hasSamples(rect)) return true;
    const { log, world } = this.#subject;
    const samples = widthOf(rect) * rowsOf(rect);
    for (const name of WORLD_MAPS.filter((each) => window.maps[each] ?? border.maps[each])) {
      const [own, theirs] = [valuesOf(window, name, rect), valuesOf(border, name, rect)];
      if (areEqual(own, theirs)) continue;
      const channels = own.length / samples;
      const places = new Set(
        [...own].flatMap((value, i) => (value === theirs[i] ? [] : Math.floor(i / channels))),
      );
      const [first = 0] = places;
      const sample: [number, number] = [
        rect.x0 - window.rect.x0 + (first % widthOf(rect)),
        rect.z0 - window.rect.z0 + Math.floor(first / widthOf(rect)),
      ];
      const metres = (values: ArrayLike<number>): string =>
        `${rounded(world.grid.base + (values[first] ?? 0) * world.grid.height)} m`;
      log.add(
        "border_mismatch",
        `Tile ${indices(listed)} differs from tile ${indices(border.from)} in the ${MAP_WORDS[name]} of ${counted(places.size, "sample")} ` +
          `of its ${border.side}, as at sample (${sample.join(", ")})${name === "heights" ? `: ${metres(own)} against ${metres(theirs)}` : ""}. ` +
          "Whatever changes a shared sample must change it in every tile that has it.",
        placeOf(this.#subject, listed, sample),
      );
      return false;
    }
    return true;
  }
}
