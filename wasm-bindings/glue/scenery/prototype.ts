/** What is made once of a layer's prototype. See terrane/vegetation.h, terrane/impostor.h and terrane/mipmaps.h. */
import { detailArgs } from "../asset/detail-values.js";
import type { PrototypeLevel, PrototypePart } from "../asset/types.js";
import type { Results } from "../runtime/call.js";
import { choice, finite, flag, knownOptions, object } from "../runtime/checks.js";
import type { MeshData, RgbaImage } from "../runtime/types.js";
import { protoArgs, readMesh, readRgba, rgbaArgs } from "../runtime/values.js";
import { call } from "./module.js";
import type {
  Impostor,
  LayerModel,
  MipmapOptions,
  PlantMaterial,
  PlantPart,
  RepeatedMesh,
} from "./vegetation-types.js";

/** A run of a mesh's triangles. */
export interface PartRun {
  first: number;
  triangles: number;
  material: PlantMaterial;
}

/** Checks a layer, and gives its prototype and then its further levels. */
export function levelsOf(layer: LayerModel): [PrototypeLevel, ...PrototypeLevel[]] {
  const { proto, parts, levels, doubleSided } = object(layer, "layer");
  protoArgs(proto, "layer.proto");
  flag(doubleSided ?? false, "layer.doubleSided");
  detailArgs(layer, "layer", []);
  return [{ proto, ...(parts && { parts }), distance: 0 }, ...(levels ?? [])];
}

/** @param level One that `levelsOf` gave. */
export function runsOf(layer: LayerModel, { proto, parts }: PrototypeLevel): PartRun[] {
  const whole: PrototypePart = { triangles: Math.floor(proto.indices.length / 3), material: {} };
  let next = 0;
  return (parts?.length ? parts : [whole]).map(({ triangles, material: given }) => {
    const [alphaCutoff, flutter] = [given.alphaCutoff ?? 0, given.flutter ?? 0];
    const doubleSided = given.doubleSided ?? layer.doubleSided ?? false;
    const material = {
      ...given,
      ...{
        color: given.color ?? ([1, 1, 1] as const),
        roughness: given.roughness ?? 1,
        metalness: given.metalness ?? 0,
      },
      ...{ alphaCutoff, flutter, doubleSided },
      isFoliage: alphaCutoff > 0 || flutter > 0 || (doubleSided && Boolean(layer.cover)),
    };
    next += triangles;
    return { first: next - triangles, triangles, material };
  });
}

function repeated(mesh: MeshData, first: number, triangles: number): RepeatedMesh {
  const results = call("mesh_repeat", [...protoArgs(mesh, "layer.proto"), first, triangles]);
  return { mesh: readMesh(results), copies: results.number() };
}

/** The parts of a layer's prototype and of each of its further levels, each as a mesh of its own. */
export function plantParts(layer: LayerModel): PlantPart[][] {
  return levelsOf(layer).map((level) =>
    runsOf(layer, level).map(({ first, triangles, material }) => ({
      ...repeated(level.proto, first, triangles),
      material,
    })),
  );
}

const readMipmaps = (results: Results): RgbaImage[] => results.list(() => readRgba(results));

/**
 * The mipmaps of an image that is cut out at an alpha from 0 to 1. The same share of each is drawn, so leaves do not thin
 * out with distance, and clear pixels have the colours round them, so leaves get no fringe. With a cutoff of 0, alpha is not used.
 */
export function cutoutMipmaps(image: RgbaImage, cutoff: number, options: MipmapOptions = {}): RgbaImage[] {
  const { colorSpace = "srgb" } = knownOptions(options, ["colorSpace"]);
  const isSrgb = choice(colorSpace, "colorSpace", ["srgb", "linear"]) === 0;
  return readMipmaps(call("cutout_mipmaps", [...rgbaArgs(image, "image"), finite(cutoff, "cutoff"), isSrgb]));
}

/** @param images The decoded colour texture of each run that has one. */
export function impostorOf(
  proto: MeshData,
  runs: readonly PartRun[],
  images: readonly (RgbaImage | undefined)[],
  resolution: number,
): Impostor {
  const args = runs.flatMap(({ triangles, material: { color, alphaCutoff, doubleSided, isFoliage } }, i) => {
    const image = images[i];
    return [
      triangles,
      ...color,
      alphaCutoff,
      doubleSided,
      isFoliage,
      !!image,
      ...(image ? rgbaArgs(image, "image") : []),
    ];
  });
  const results = call("impostor_bake", [
    ...protoArgs(proto, "layer.proto"),
    resolution,
    runs.length,
    ...args,
  ]);
  const [[radius, middle, halfHeight], [sphere, foliage]] = [results.vector(), results.pair()];
  const square = {
    positions: Float32Array.of(-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0),
    normals: Float32Array.of(0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1),
    indices: Uint16Array.of(0, 1, 2, 0, 2, 3),
  };
  const [color, normal] = [readMipmaps(results), readMipmaps(results)];
  return { ...repeated(square, 0, 2), color, normal, radius, middle, halfHeight, sphere, foliage };
}
