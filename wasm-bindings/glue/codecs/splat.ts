/** Splat maps and masks. See terrane/splat.h. */
import { TRN_MASK_CHANNELS } from "../generated/lists.js";
import type { Surface } from "../mesh/surface-types.js";
import { surfaceArgs, surfaceOf } from "../mesh/surface-values.js";
import type { Results } from "../runtime/call.js";
import { choice } from "../runtime/checks.js";
import type { Argument } from "../runtime/host.js";
import type { Heightfield, NoteOptions } from "../runtime/types.js";
import { fieldArgs } from "../runtime/values.js";
import { call } from "./module.js";

type Pair = readonly [x: number, z: number];

/** As `trn_bitmap`. */
export interface Bitmap<Samples = Uint8Array> {
  width: number;
  rows: number;
  channels: number;
  samples: Samples;
}

/** Along one axis: the positions in an image of the first and the last of so many new pixels. */
export type Window = readonly [first: number, last: number, count: number];

type Decoded = Bitmap<Uint8Array | Uint16Array | Float32Array>;

const bitmapArgs = ({ width, rows, channels, samples }: Decoded): Argument[] => [
  width,
  rows,
  channels,
  samples,
];

function readBitmap(results: Results): Bitmap {
  const [width, rows, channels] = results.vector();
  return { width, rows, channels, samples: results.array() };
}

/** Every layer's share of each sample, in images of so many layers each. */
export function bakeSplats(field: Heightfield, surface: Surface, channels: 1 | 4): Bitmap[] {
  return call("splat_bake", [...fieldArgs(field), ...surfaceArgs(surface), channels]).list(readBitmap);
}

/** With `isMask`, a new pixel is white if any that has a share in it is not black. */
export function cutBitmap(image: Bitmap, [across, down]: readonly [Window, Window], isMask = false): Bitmap {
  return readBitmap(call("bitmap_cut", [...bitmapArgs(image), ...across, ...down, isMask]));
}

export const writeBitmap = (image: Bitmap): Uint8Array<ArrayBuffer> =>
  call("bitmap_write", bitmapArgs(image)).array();

/** Terrain3D's control map. The floats hold the bits of integers. */
export function controlMap(field: Heightfield, splats: Bitmap[]): Float32Array {
  return call("control_map", [...fieldArgs(field), splats.length, ...splats.flatMap(bitmapArgs)]).array();
}

export const bitmapOfPng = (bytes: Uint8Array): Bitmap => readBitmap(call("bitmap_read_png", [bytes]));

export const bitmapOfSamples = (image: Decoded): Bitmap =>
  readBitmap(call("bitmap_of_samples", bitmapArgs(image)));

/** A value from 0 to 1 for each sample of a grid. */
export function maskOf(image: Bitmap, resolution: Pair, channel: unknown, invert: boolean): Float32Array {
  const chosen = channel === undefined ? NaN : choice(channel, "channel", TRN_MASK_CHANNELS);
  return call("mask_read", [...bitmapArgs(image), ...resolution, chosen, invert]).array();
}

/** A plane on the grid for each layer that an image weighs, and how many of the first have any weight. */
export function splitSplat(
  image: Bitmap,
  resolution: Pair,
  isOneLayer: boolean,
): { used: number; planes: Uint8Array[] } {
  const results = call("splat_split", [...bitmapArgs(image), ...resolution, isOneLayer]);
  return { used: results.number(), planes: results.list(() => results.array<Uint8Array>()) };
}

/** The surface with the paint of these planes, which are those of its first layers. */
export function joinSplat(
  field: Heightfield,
  { layers }: Surface,
  planes: Uint8Array[],
  options: NoteOptions,
): Surface {
  const args = [...fieldArgs(field), ...surfaceArgs({ layers }), planes.length, ...planes];
  const results = call("splat_join", args, options);
  return surfaceOf(layers, { weights: results.array(), weightLayers: results.array() });
}
