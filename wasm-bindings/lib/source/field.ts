/** The heights of a terrain that is in memory. */
import { measureHeightfield } from "../../glue/field.js";
import { crc32 } from "../../glue/image/read.js";
import type { Pair } from "../../glue/pyramid/geography.js";
import { spanVoids } from "../../glue/pyramid/voids.js";
import { noteOf } from "../../glue/runtime/error.js";
import type { Geo, Heightfield } from "../../glue/runtime/types.js";
import type { HeightOptions, Inherited } from "./heights.js";
import { wholeOf } from "./rects.js";
import { partsOf, StitchedHeights, type Part } from "./stitched.js";
import type { Canvas } from "./warps.js";

/** It is read as it is at the time. */
export class FieldHeights extends StitchedHeights {
  override readonly geo: Geo | undefined;
  readonly range: number[];
  readonly widestTile = Infinity;
  override readonly inherited: Inherited | undefined;
  readonly #field: Heightfield;
  readonly #spansHoles: boolean;
  /** A copy with its voids spanned; the field itself if it has none; nothing until that is next asked. */
  #spanned: Heightfield | undefined;
  #hadHoles = false;

  constructor(field: Heightfield, options: HeightOptions, inherited?: Inherited) {
    super("", options);
    const { fill, onNote } = options;
    const { min, max, holes } = measureHeightfield(field);
    this.geo = field.geo;
    this.range = [min ?? 0, max ?? 0];
    this.inherited = inherited;
    this.#field = field;
    this.#spansHoles = fill === undefined;
    this.#hadHoles = this.#spansHoles && holes > 0;
    if (holes === 0) return;
    const spanned = this.#spansHoles
      ? spanVoids(field, wholeOf(this.cells))
      : { field, voids: 0, outside: holes };
    this.#spanned = spanned.field;
    const fates = [
      spanned.voids > 0 && `${spanned.voids} of them were filled from their neighbours`,
      spanned.outside > 0 && `${spanned.outside} of them were set to ${fill ?? 0} m`,
    ];
    const advice = this.#spansHoles ? "Set {fill} to give them all one height." : undefined;
    const reason = `The terrain has holes, and ${fates.filter(Boolean).join(", and ")}.`;
    onNote?.(noteOf("holes_filled", reason, { advice }));
  }

  get cells(): Pair {
    const { resolution, resolutionZ } = this.#field;
    return [resolution - 1, (resolutionZ ?? resolution) - 1];
  }

  get size(): Pair {
    return [this.#field.size, this.#field.sizeZ ?? this.#field.size];
  }

  get origin(): Pair {
    return this.#field.origin ?? [-this.size[0] / 2, -this.size[1] / 2];
  }

  protected override get version(): string {
    const { heights, holes, base, height } = this.#field;
    const sums = [heights, holes].map(
      (each) => each && crc32(new Uint8Array(each.buffer, each.byteOffset, each.byteLength)),
    );
    return JSON.stringify([sums, base, height, this.cells, this.size, this.geo]);
  }

  parts(canvas: Canvas): AsyncGenerator<Part> {
    return partsOf(this.placement, canvas, () => {
      this.#spanned ??= this.#hadHoles ? spanVoids(this.#field, wholeOf(this.cells)).field : this.#field;
      return Promise.resolve({ field: this.#spanned, corner: [0, 0] });
    });
  }

  refresh(): boolean {
    const had = this.#hadHoles;
    this.#spanned = undefined;
    this.#hadHoles =
      this.#spansHoles && this.#field.holes != null && measureHeightfield(this.#field).holes > 0;
    return !had && !this.#hadHoles;
  }

  dispose(): void {
    this.#spanned = undefined;
  }
}
