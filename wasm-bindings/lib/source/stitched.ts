/** What terrains have in common that are drawn from heightfields: their own, or those stitched from their tiles. */
import type { Warp } from "../../glue/codecs/samples.js";
import type { Pair } from "../../glue/pyramid/geography.js";
import type { Geo, Heightfield, Rect } from "../../glue/runtime/types.js";
import type { Pool } from "../workers/pool.js";
import type {
  Box,
  Canvas,
  Drawn,
  Footprint,
  HeightOptions,
  HeightSource,
  Inherited,
  Reading,
} from "./heights.js";
import { Placement } from "./placement.js";
import { Drawing, type Raster } from "./raster.js";
import { CanvasMap } from "./warps.js";
import { kernels } from "./windows.js";

export interface Stitched {
  field: Heightfield;
  /** Where the field's sample (0, 0) lies among the terrain's. */
  corner: Pair;
}

/** A warp, and a field that holds the samples that it reads. */
export interface Part extends Stitched {
  warp: Warp;
}

/** @param fill The metres in its holes. */
export function rasterOf(field: Heightfield, fill: number): Raster {
  return {
    cells: [field.resolution - 1, (field.resolutionZ ?? field.resolution) - 1],
    take: async (_, rect, { pool, signal }) =>
      pool.perform((await kernels()).fieldSamplesJob(field, rect, fill), signal),
  };
}

/** @param stitch Gives what the terrain has of a window. */
export async function* partsOf(
  placement: Placement,
  canvas: Canvas,
  stitch: (window: Rect) => Promise<Stitched | undefined>,
): AsyncGenerator<Part> {
  const { measureWarp } = await kernels();
  for (const warp of new CanvasMap(canvas).warpsOn(placement)) {
    const found = await stitch(measureWarp(warp).window);
    if (found) yield { warp, ...found };
  }
}

export async function drawParts(
  parts: AsyncIterable<Part>,
  { width, rows }: Canvas,
  fill: number,
  reading: Reading,
): Promise<Drawn | undefined> {
  const drawing = new Drawing([width, rows], reading);
  for await (const { warp, field, corner } of parts) {
    const places = warp.places.map((place, i) => place - (i % 2 ? corner[1] : corner[0]));
    await drawing.add(rasterOf(field, fill), { ...warp, places });
  }
  return drawing.drawn;
}

export abstract class StitchedHeights implements HeightSource {
  abstract readonly cells: Pair;
  abstract readonly size: Pair;
  abstract readonly origin: Pair;
  abstract readonly range: number[];
  abstract readonly widestTile: number;
  readonly geo?: Geo;
  readonly pool?: Pool;
  readonly inherited?: Inherited;
  readonly #name: string;
  readonly #options: HeightOptions;
  #placement: Placement | undefined;

  constructor(name: string, options: HeightOptions) {
    this.#name = name;
    this.#options = options;
  }

  /** It can be drawn only after this. If that fails, it is disposed of. */
  async placed(): Promise<this> {
    try {
      this.#placement = await Placement.of(this, this.#options);
      return this;
    } finally {
      if (!this.#placement) this.dispose();
    }
  }

  get placement(): Placement {
    return this.#placement as Placement;
  }

  get box(): Box {
    return this.placement.box;
  }

  protected get version(): string | undefined {
    return undefined;
  }

  get footprints(): Footprint[] {
    const { placement } = this;
    const { box } = placement;
    const layout = JSON.stringify([this.cells, this.geo]);
    return [
      {
        name: this.#name,
        version: this.version,
        layout,
        layoutFor: () => layout,
        bytes: 0,
        ground: box,
        box,
        blended: box,
        placement,
      },
    ];
  }

  draw(canvas: Canvas, reading: Reading): Promise<Drawn | undefined> {
    return drawParts(this.parts(canvas, reading.signal), canvas, this.#options.fill ?? 0, reading);
  }

  abstract parts(canvas: Canvas, signal: AbortSignal): AsyncIterable<Part>;
  abstract refresh(): boolean;
  abstract dispose(): void;
}
