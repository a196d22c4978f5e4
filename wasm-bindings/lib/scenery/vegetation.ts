/** Chooses what to draw of one layer, for any renderer. */
import type { TerrainLayer } from "../../glue/asset/types.js";
import type { EditableTerrain } from "../../glue/edit/types.js";
import { indexAmong, integer, knownOptions, list, object, refuse, text } from "../../glue/runtime/checks.js";
import { Disposable, Lifetime } from "../../glue/runtime/handle.js";
import type { Rect } from "../../glue/runtime/types.js";
import { Grove, groveCameraOf } from "../../glue/scenery/grove.js";
import type { VegetationCamera, VegetationSelection } from "../../glue/scenery/vegetation-types.js";
import { linkOf } from "../../glue/world/link.js";
import type { World } from "../stream/world/world.js";
import { AssetFeed } from "./asset-feeds.js";
import type { Feed } from "./feed.js";
import { TileFeed, WorldCoverFeed } from "./world-feeds.js";

/** Options of a `Vegetation`'s `select`. */
export interface VegetationSelectOptions {
  /** An earlier result for the same camera, which is brought up to date and returned. Its arrays are reused. */
  into?: VegetationSelection | undefined;
}

const isWorld = (terrain: EditableTerrain | World): terrain is World => linkOf(terrain) !== undefined;

function layerOf(terrain: EditableTerrain | World, wanted: number | string): TerrainLayer {
  const layers = list(
    isWorld(terrain) ? terrain.info.layers : (object(terrain, "terrain").layers ?? []),
    "layers",
  );
  const names = layers.map((each, i) => text(object(each, `layers[${i}]`).name, `layers[${i}].name`));
  const index = indexAmong(wanted, "layer", names);
  const layer = layers[index] as TerrainLayer;
  if (!layer.instanced) refuse(layer.instanced, `layers[${index}].instanced`, "true");
  return layer;
}

function feedOf(grove: Grove, terrain: EditableTerrain | World, layer: TerrainLayer): Feed {
  if (!isWorld(terrain)) return new AssetFeed(grove, terrain, layer);
  return new (layer.cover ? WorldCoverFeed : TileFeed)(grove, terrain, layer);
}

class Holding {
  readonly grove: Grove;
  readonly feed: Feed;

  constructor(terrain: EditableTerrain | World, layer: TerrainLayer) {
    this.grove = new Grove(layer);
    this.feed = feedOf(this.grove, terrain, layer);
  }

  free(): void {
    this.feed.end?.();
    this.grove.free();
  }
}

/**
 * Culls the instances of one `instanced` layer and gives each its level of detail. `createVegetation` makes one. It follows
 * editors' work and a world's streaming, and makes a layer of cover round the camera.
 */
export class Vegetation extends Disposable {
  /** Once the terrain no longer has this object among its layers, make a new `Vegetation`. */
  readonly layer: TerrainLayer;
  /** The layer's, or its default. It has no impostor unless this is less than `cullDistance`. */
  readonly impostorDistance: number;
  /** The layer's, or its default. */
  readonly cullDistance: number;
  /** The y of the prototype's highest point, which sways by the layer's `wind`. */
  readonly top: number;
  readonly #lifetime: Lifetime<Holding>;

  /** @internal */
  constructor(terrain: EditableTerrain | World, layer: number | string) {
    super();
    this.layer = layerOf(terrain, layer);
    this.#lifetime = new Lifetime("Vegetation", new Holding(terrain, this.layer));
    const { grove } = this.#lifetime.resource;
    this.impostorDistance = grove.impostorDistance;
    this.cullDistance = grove.cullDistance;
    this.top = grove.top;
  }

  /** The instances to draw with each level. One that is between two levels is in both. */
  select(camera: VegetationCamera, options: VegetationSelectOptions = {}): VegetationSelection {
    const { grove, feed } = this.#lifetime.resource;
    const { into } = knownOptions(options, ["into"]);
    if (into !== undefined && !grove.has(into)) refuse(into, "into", "a result of this Vegetation");
    const checked = groveCameraOf(camera);
    feed.supply(checked);
    return grove.choose(checked, into);
  }

  /** For after writing to an asset's arrays directly, within a rect of samples; without one, anywhere. */
  invalidate(rect?: Rect): void {
    const { feed } = this.#lifetime.resource;
    for (const edge of rect === undefined ? [] : (["x0", "z0", "x1", "z1"] as const))
      integer(object(rect as Rect, "rect")[edge], `rect.${edge}`);
    feed.invalidate(rect);
  }

  /** Frees its WebAssembly memory, and lets go of a world's events. Safe to repeat. */
  dispose(): void {
    this.#lifetime.dispose();
  }
}

/**
 * A `Vegetation` for an asset or a world, which it keeps and follows. Call `dispose()` to free its memory.
 * @param layer The index or the name of an `instanced` layer.
 */
export function createVegetation(terrain: EditableTerrain | World, layer: number | string): Vegetation {
  return new Vegetation(terrain, layer);
}
