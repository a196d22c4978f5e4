/** How a world's `maxResidentBytes` is shared out. */
import { refusal } from "../../../glue/runtime/checks.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import type { BuiltMesh } from "../../../glue/runtime/types.js";
import { MAP_SHAPES } from "../../../glue/world/maps.js";
import { patchCellsOf } from "../../../glue/world/planner.js";
import type { WorldMapName, WorldTile } from "../../../glue/world/types.js";
import type { WorldTiles } from "../../world/tiles.js";
import { spareBytesOf } from "../meshes.js";
import { patchBytesOf } from "./patches.js";
import type { KnownMaps } from "./places.js";

const sampleBytesOf = (name: WorldMapName): number =>
  MAP_SHAPES[name][0].BYTES_PER_ELEMENT * MAP_SHAPES[name][1];

/** Its position, attributes, order and quarter. */
const INSTANCE_BYTES = 37;
const TEXEL_BYTES = 16;
/** A tile's file stays with it, and is seldom more than this share of what it decodes to. */
const FILE_SHARE = 1 / 5;
/** The queries' copies of tiles may always have so much, and also whatever is unused. */
const QUERY_SHARE = 1 / 8;
/** Of what is left for tiles and patches: full detail leaves so much to a view, and earlier loads leave it so much. */
const LEAST_VIEW_SHARE = 1 / 4;
const VIEW_SHARE = 1 / 2;

export class Budget {
  readonly total: number;
  /** Whether any viewer draws. */
  draws = false;
  /** Whether patches have ground maps. */
  hasGroundMaps = false;
  /** What the latest plan's patches take, but for their water. */
  patchBytes = 0;
  readonly #tiles: WorldTiles;
  readonly #maps: KnownMaps;
  readonly #queryBytes: number;
  /** These only grow. A plan that went by the latest would make room, fill it, and make it again, for ever. */
  #mostInstanceBytes = 0;
  #mostMeanBytes = 0;
  #mostWater = 0;
  #water = 0;
  /** Of each patch that is drawn with any, by its square. */
  readonly #waterBytes = new Map<string, number>();
  #hasDrawn = false;

  constructor(tiles: WorldTiles, maps: KnownMaps, total: number, copyBytes: number) {
    this.total = total;
    this.#tiles = tiles;
    this.#maps = maps;
    this.#queryBytes = Math.max(total * QUERY_SHARE, copyBytes);
    for (const root of tiles.roots) this.noteTile(tiles.get(root));
    const needed = Math.max(tiles.roots.length, 1) * (this.tileBytes + this.eachPatchBytes);
    const least = Math.ceil(
      Math.max(needed / (1 - 2 * QUERY_SHARE), (needed + copyBytes) / (1 - QUERY_SHARE)),
    );
    if (total < least)
      throw refusal(
        "limit_exceeded",
        "maxResidentBytes",
        `must hold the world's horizon, ${least} bytes, but is ${total}.`,
      );
  }

  noteTile(tile: WorldTile | undefined): void {
    const count = tile?.layers.reduce((sum, { order }) => sum + order.length, 0) ?? 0;
    this.#mostInstanceBytes = Math.max(count * INSTANCE_BYTES, this.#mostInstanceBytes);
  }

  /** Corrects `tileBytes` by what the tiles in memory really take, as when their files are larger than was expected. */
  noteResident(count: number): void {
    const mean = (this.#tiles.bytes - this.#tiles.unsavedBytes) / count;
    if (mean > this.tileBytes) this.#mostMeanBytes = Math.ceil(mean * 1.05);
  }

  /** Takes note of the water that is now drawn on a square. Returns whether there is more than ever. */
  noteWater(square: string, mesh: BuiltMesh | null): boolean {
    const arrays = mesh ? [mesh.positions, mesh.normals, mesh.uvs, mesh.indices] : [];
    const bytes = arrays.reduce((sum, array) => sum + (array?.byteLength ?? 0), 0);
    this.#hasDrawn = true;
    this.#water += bytes - (this.#waterBytes.get(square) ?? 0);
    if (mesh) this.#waterBytes.set(square, bytes);
    else this.#waterBytes.delete(square);
    if (this.#water <= this.#mostWater) return false;
    this.#mostWater = this.#water;
    return true;
  }

  /** The most that a decoded tile and its file are expected to take. Any may have holes, where the world ends. */
  get tileBytes(): number {
    const names = new Set<WorldMapName>(["heights", "holes", ...this.#maps]);
    const sample = [...names].reduce((sum, name) => sum + sampleBytesOf(name), 0);
    const decoded = (this.#tiles.grid.tileCells + 1) ** 2 * sample + this.#mostInstanceBytes;
    return Math.max(Math.ceil(decoded * (1 + FILE_SHARE)), this.#mostMeanBytes);
  }

  /** Without its water and instances, and with ground maps of its own level. */
  get eachPatchBytes(): number {
    const texels = this.hasGroundMaps ? (patchCellsOf(this.#tiles.grid) + 1) ** 2 : 0;
    return patchBytesOf(this.#tiles, this.#maps) + texels * TEXEL_BYTES;
  }

  get #spareBytes(): number {
    return this.draws || this.#hasDrawn ? spareBytesOf(this.total) : 0;
  }

  /** For decoded tiles and patches. */
  get #free(): number {
    return this.total - this.#spareBytes - this.#queryBytes - this.#tiles.unsavedBytes;
  }

  /** How many tiles may be held for full detail. */
  get detailTiles(): number {
    const horizon = this.#tiles.roots.length * this.eachPatchBytes;
    const view = this.draws ? Math.max(this.#free * LEAST_VIEW_SHARE, horizon) : 0;
    return Math.floor((this.#free - view) / this.tileBytes);
  }

  /** The same, with the loads that may be let go. */
  get detailTilesWithEarlier(): number {
    return Math.min(
      Math.floor((this.#free * (this.draws ? 1 - VIEW_SHARE : 1)) / this.tileBytes),
      this.detailTiles,
    );
  }

  noRoomForLoad(): TerraneError {
    const { total, detailTiles, tileBytes } = this;
    const room = `${Math.max(detailTiles, 0)} tiles of ${tileBytes} bytes`;
    const unsaved =
      this.#tiles.unsavedBytes > total / 8
        ? " Unsaved changes take some of it, until the world is saved."
        : "";
    return new TerraneError(
      "limit_exceeded",
      `That rect cannot be loaded: ${total} bytes have room for ${room}, with those above them, those round the viewers, and loads that are kept or under way.${unsaved}`,
      { advice: "Load a smaller rect, unload another, or raise {maxResidentBytes}." },
    );
  }

  /** For the planner's patches, and the tiles that only it wants. */
  viewBytes(heldTiles: number): number {
    return this.#free - this.#mostWater - heldTiles * this.tileBytes;
  }

  /** For `WorldTiles`, which keeps tiles that nothing needs while there is room. */
  get tilesBytes(): number {
    return Math.max(this.total - this.#spareBytes - this.#queryBytes - this.patchBytes - this.#mostWater, 0);
  }

  /** All but the queries' copies and the spare storage of meshes. */
  get used(): number {
    return this.#tiles.bytes + this.patchBytes + this.#water;
  }

  get copyBytes(): number {
    return Math.max(this.#queryBytes, this.total - this.#spareBytes - this.used);
  }
}
