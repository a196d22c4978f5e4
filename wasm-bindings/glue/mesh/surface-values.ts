/** Surfaces as they cross. exports/bridge/surface_values.c is the other half. */
import type { Results } from "../runtime/call.js";
import { finite, flag, list, record, optionalArray, positive, refuse, text } from "../runtime/checks.js";
import type { Argument } from "../runtime/host.js";
import { stated } from "../runtime/values.js";
import type { Surface, SurfaceLayer } from "./surface-types.js";

const DEFAULT_TILING = 8;
const LAYER_KEYS = ["name", "materialRef", "color", "tiling", "size", "auto", "paintOnly", "textures"];
const BOUNDS = ["heightMin", "heightMax", "slopeMin", "slopeMax"] as const;

/** The core takes an empty text for "not stated". */
function optionalText(value: unknown, name: string): string | null {
  if (value === "") refuse(value, name, "left out or not empty");
  return value == null ? null : text(value, name);
}

function layerArgs(layer: Surface["layers"][number], at: string): Argument[] {
  const { name, materialRef, color, tiling, size, auto, paintOnly } = record(layer, at, LAYER_KEYS);
  if (auto != null) record(auto, `${at}.auto`, BOUNDS);
  return [
    text(name, `${at}.name`),
    optionalText(materialRef, `${at}.materialRef`),
    optionalText(color, `${at}.color`),
    finite(tiling ?? DEFAULT_TILING, `${at}.tiling`),
    auto != null,
    ...BOUNDS.map((key) => (auto?.[key] == null ? NaN : finite(auto[key], `${at}.auto.${key}`))),
    flag(paintOnly ?? false, `${at}.paintOnly`),
    size == null ? 0 : positive(size, `${at}.size`),
  ];
}

export function surfaceArgs(surface: Surface | null | undefined): Argument[] {
  if (surface == null) return [false];
  const layers = list(
    record(surface, "surface", ["layers", "weights", "weightLayers"]).layers,
    "surface.layers",
  );
  const args: Argument[] = [true, layers.length];
  layers.forEach((layer, index) => args.push(...layerArgs(layer, `surface.layers[${index}]`)));
  args.push(optionalArray(surface.weights, "surface.weights", Uint8Array));
  args.push(optionalArray(surface.weightLayers, "surface.weightLayers", Uint8Array));
  return args;
}

export function readSurfaceLayer(results: Results): SurfaceLayer {
  const layer: SurfaceLayer = stated({
    name: results.text(),
    materialRef: results.text(),
    color: results.text(),
    tiling: results.number(),
  });
  if (results.flag()) layer.auto = stated(Object.fromEntries(BOUNDS.map((key) => [key, results.number()])));
  if (results.flag()) layer.paintOnly = true;
  const size = results.number();
  if (size > 0) layer.size = size;
  return layer;
}

export function readSurface(results: Results): Surface | null {
  if (!results.flag()) return null;
  const layers = results.list(readSurfaceLayer);
  return surfaceOf(layers, { weights: results.array(), weightLayers: results.array() });
}

/** A sample's paint is one value, in these two maps. */
export type Paint = Partial<Record<"weights" | "weightLayers", Uint8Array | null>>;

/** A surface that has only those of the maps that are there. */
export function surfaceOf<Layers extends Surface["layers"]>(
  layers: Layers,
  { weights, weightLayers }: Paint,
): Surface & { layers: Layers } {
  return { layers, ...(weights && { weights }), ...(weights && weightLayers && { weightLayers }) };
}
