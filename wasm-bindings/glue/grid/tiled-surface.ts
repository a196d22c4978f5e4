/** A surface as a descriptor can state it: four channels of paint, for its first four layers, and no layer only for paint. */
import type { Surface } from "../mesh/surface-types.js";
import { surfaceArgs } from "../mesh/surface-values.js";
import { call } from "../runtime/call.js";
import type { Grid, Note } from "../runtime/types.js";
import { gridArgs } from "../runtime/values.js";

type Layer = Surface["layers"][number];

/** The layers that the splat tiles weigh, in their order, and the weights of those. */
function channelsOf(
  grid: Grid,
  surface: Surface,
  onNote: (note: Note) => void,
): [number[], Uint8Array | undefined] {
  if (!surface.weightLayers) return [surface.weights ? [0, 1, 2, 3] : [], surface.weights];
  const results = call("tiling_channels", [...gridArgs(grid), ...surfaceArgs(surface)], { onNote });
  return [[...results.pair(), ...results.pair()], results.array<Uint8Array>()];
}

/** It looks as the surface does, if at most four layers are painted. */
export function tiledSurface(
  grid: Grid,
  surface: Surface,
  chunkSize: number,
  onNote: (note: Note) => void,
): Surface {
  const [channels, weights] = channelsOf(grid, surface, onNote);
  const layers = [...surface.layers];
  // Where every layer has a band, the first is the base. One that may not stay first is made the base by having none.
  const base = Math.max(
    layers.findIndex(({ paintOnly }) => !paintOnly),
    0,
  );
  const mayMove = channels.some((layer, i) => layer !== i) || layers[0]?.paintOnly;
  if (mayMove && layers.every(({ auto, paintOnly }) => auto ?? paintOnly))
    layers[base] = { ...(layers[base] as Layer), auto: undefined, paintOnly: false };

  // A band that moved ahead of another would go beneath it. So its layer is stated twice: for its paint, and for its band.
  const firstLeft = layers.findIndex(({ auto }, i) => auto && !channels.includes(i));
  const moves = ({ auto, paintOnly }: Layer, i: number): boolean =>
    channels.includes(i) && !paintOnly && (!auto || firstLeft < 0 || i < firstLeft);
  const nowhere = { heightMin: Math.ceil(2 * Math.abs((grid.base ?? 0) + grid.height)) + 10 };
  const listed = [
    ...layers.flatMap((layer, i) =>
      channels.includes(i) ? (moves(layer, i) ? layer : { ...layer, auto: nowhere }) : [],
    ),
    ...layers.filter((layer, i) => !layer.paintOnly && !moves(layer, i)),
  ];
  return {
    layers: listed.map(({ name, materialRef, color, tiling, size, auto }) => ({
      ...{ name, materialRef, color, auto },
      tiling: size ? chunkSize / size : tiling,
    })),
    weights,
  };
}
