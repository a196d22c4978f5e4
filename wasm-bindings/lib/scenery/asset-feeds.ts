/** An asset's instances chunk by chunk, and its cover. */
import { layerChunkCounts } from "../../glue/asset/bake.js";
import type { TerrainAsset, TerrainLayer } from "../../glue/asset/types.js";
import { terrainEditsSince } from "../../glue/edit/log.js";
import type { EditableTerrain } from "../../glue/edit/types.js";
import { growRect } from "../../glue/field.js";
import { chunkCount, DEFAULT_CHUNK_RES, rectToChunks } from "../../glue/mesh/chunks.js";
import type { Rect } from "../../glue/runtime/types.js";
import { checkGround, type Grove, type GroveCamera } from "../../glue/scenery/grove.js";
import { CoverFeed, type CoverGround } from "./cover-feed.js";
import type { Feed } from "./feed.js";

const resolutionOf = (terrain: EditableTerrain): [number, number] => [
  terrain.resolution,
  terrain.resolutionZ ?? terrain.resolution,
];

class ChunkFeed implements Feed {
  readonly #grove: Grove;
  readonly #terrain: EditableTerrain;
  readonly #layer: TerrainLayer;
  /** Chunks, counted row by row. Undefined stands for all. */
  #stale: Set<number> | undefined;

  constructor(grove: Grove, terrain: EditableTerrain, layer: TerrainLayer) {
    this.#grove = grove;
    this.#terrain = terrain;
    this.#layer = layer;
  }

  get #chunkRes(): number {
    return this.#terrain.chunkRes ?? DEFAULT_CHUNK_RES;
  }

  invalidate(rect?: Rect): void {
    if (!rect || !this.#stale) {
      this.#stale = undefined;
      return;
    }
    const resolution = resolutionOf(this.#terrain);
    const columns = chunkCount(resolution, this.#chunkRes, "x");
    for (const { cx, cz } of rectToChunks(growRect(rect, resolution), resolution, this.#chunkRes))
      this.#stale.add(cz * columns + cx);
  }

  supply(): void {
    if (this.#stale?.size === 0) return;
    const field = { ...this.#terrain, chunkRes: this.#chunkRes };
    if (!this.#stale) {
      const counts = layerChunkCounts(field as TerrainAsset, this.#layer);
      this.#grove.clear();
      this.#stale = new Set([...counts.keys()].filter((chunk) => counts[chunk]));
    }
    const columns = chunkCount(resolutionOf(field), field.chunkRes, "x");
    for (const chunk of this.#stale) {
      this.#grove.putChunk(chunk, field, this.#layer, chunk % columns, Math.floor(chunk / columns));
      this.#stale.delete(chunk);
    }
  }
}

function groundOf(terrain: EditableTerrain): CoverGround {
  const { size, sizeZ = size, base = 0, height } = terrain;
  const [west, north] = terrain.origin ?? [-size / 2, -sizeZ / 2];
  const [columns, rows] = resolutionOf(terrain);
  return {
    corner: [west, north],
    spacing: [size / (columns - 1), sizeZ / (rows - 1)],
    bounds: { min: [west, base, north], max: [west + size, base + height, north + sizeZ] },
    layers: terrain.layers ?? [],
  };
}

/** All that every instance depends on, and for cover all that its rules read. */
function identityOf(terrain: EditableTerrain, { cover }: TerrainLayer): unknown[] {
  const { heights, resolution, resolutionZ, size, sizeZ, base, height, chunkRes, origin } = terrain;
  const grid = [
    heights,
    resolution,
    resolutionZ,
    size,
    sizeZ,
    base,
    height,
    chunkRes,
    origin?.[0],
    origin?.[1],
  ];
  if (!cover) return grid;
  const { holes, water, seaLevel, biome, biomeNames, surface } = terrain;
  return [...grid, holes, water, seaLevel, biome, biomeNames, surface, surface?.layers];
}

/** Tells a feed of editors' work, and of changes to the whole terrain. */
export class AssetFeed implements Feed {
  readonly #terrain: EditableTerrain;
  readonly #layer: TerrainLayer;
  readonly #feed: Feed;
  #identity: unknown[] = [];
  #revision = 0;

  constructor(grove: Grove, terrain: EditableTerrain, layer: TerrainLayer) {
    this.#terrain = terrain;
    this.#layer = layer;
    this.#feed = layer.cover
      ? new CoverFeed(grove, terrain, layer, () => groundOf(terrain))
      : new ChunkFeed(grove, terrain, layer);
  }

  invalidate(rect?: Rect): void {
    this.#feed.invalidate(rect);
  }

  supply(camera: GroveCamera): void {
    const identity = identityOf(this.#terrain, this.#layer);
    const isSame = identity.every((each, i) => each === this.#identity[i]);
    const { revision, rects } = terrainEditsSince(this.#terrain, isSame ? this.#revision : undefined);
    if (!isSame) {
      checkGround(this.#terrain);
      this.#feed.invalidate();
    }
    for (const rect of rects) this.#feed.invalidate(rect);
    this.#identity = identity;
    this.#revision = revision;
    this.#feed.supply(camera);
  }
}
