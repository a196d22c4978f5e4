/** Reads a world, or the part of it that --crop names, as an asset. */
import {
  describeWorld,
  TerraneError,
  type FoundTerrain,
  type ReadTerrainOptions,
  type WorldDescription,
} from "terrane";
import { UsageError, type Arguments } from "./command.js";
import { importOptions } from "./import-flags.js";
import { inputFlag } from "./wording.js";

export const samplesOf = ({ rect: { x0, z0, x1, z1 } }: WorldDescription): [x: number, z: number] => [
  x1 - x0 + 1,
  z1 - z0 + 1,
];

/** A world states all that they would. */
export function refuseImportFlags(args: Arguments): void {
  const given = [...Object.keys(importOptions(args)).map(inputFlag), "region", "zoom", "window", "scheme"];
  const stray = given.find((flag) => flag !== undefined && args.has(flag));
  if (stray)
    throw new UsageError(`--${stray} is not for a world, which states its own range, size and place.`);
}

/** --crop counts from the world's first sample, as it would on all of it. That flag then counts as not given. */
export async function takeCrop(
  found: FoundTerrain,
  args: Arguments,
): Promise<Pick<ReadTerrainOptions, "rect">> {
  const crop = args.rect("crop");
  if (!crop) return {};
  const world = await describeWorld(found);
  const [[columns, rows], { x0, z0 }] = [samplesOf(world), world.rect];
  if (crop.x0 >= crop.x1 || crop.z0 >= crop.z1 || crop.x1 >= columns || crop.z1 >= rows)
    throw new UsageError(
      `--crop must have at least 2 x 2 of the world's ${columns} x ${rows} samples, and no others, but runs from (${crop.x0}, ${crop.z0}) to (${crop.x1}, ${crop.z1}).`,
    );
  args.forget("crop");
  return { rect: { x0: x0 + crop.x0, z0: z0 + crop.z0, x1: x0 + crop.x1, z1: z0 + crop.z1 } };
}

/** The library's advice is about options that the command has no flags for. */
export function withCropAdvice(error: unknown): unknown {
  if (!(error instanceof TerraneError && error.remedies?.includes("rect"))) return error;
  return new TerraneError(error.code, `${String(error.reason)} Take a part of the world with --crop.`);
}
