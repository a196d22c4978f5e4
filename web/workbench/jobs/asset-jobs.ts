/** Work on a copy of the whole terrain. It runs in a worker. */
import { createEditor, packTerrain, type TerrainAsset, type Tool } from "terrane";
import type { Validation } from "terrane/validate";
import { rangeFor, type Range } from "./room.js";
import { inSteps, type Progress } from "./tasks.js";

/** Gives the new heights with their range, which is wider if the old one would have cut them off. */
export async function reshape(
  { asset, tool }: { asset: TerrainAsset; tool: Tool },
  progress: Progress,
): Promise<{ heights: Float32Array; range: Range }> {
  const editor = createEditor(asset);
  for (let range = { base: asset.base ?? 0, height: asset.height }; ;) {
    const onProgress = inSteps(progress);
    editor.begin();
    editor.setRange(range);
    const wider = rangeFor(asset, (await editor.applyAll(tool, { onProgress }))?.clipped);
    if (!wider) return { heights: asset.heights, range };
    editor.cancel();
    range = wider;
  }
}

export async function check({
  asset,
  maxIssues,
}: {
  asset: TerrainAsset;
  maxIssues: number;
}): Promise<Validation> {
  const { validate } = await import("terrane/validate");
  return validate(packTerrain(asset), { maxIssues });
}
