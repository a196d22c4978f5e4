/** The built-in plants and stones, as scattered layers. */
import type { CoverRules } from "../../glue/asset/cover-rules.js";
import type { PartMaterial, PrototypeLevel, TerrainLayerInput } from "../../glue/asset/types.js";
import { encodeImage } from "../../glue/image/rgba.js";
import { drawPlant, growPlant, type Grown, type PlantName } from "../../glue/nature/nature.js";
import { choice, knownOptions, seedText } from "../../glue/runtime/checks.js";

/** What is known of a plant without growing it, and settings that suit it for the `scatter` tool. */
export interface Plant {
  title: string;
  /** Whether it is ground cover, which grows by rules, and is not scattered. */
  isCover: boolean;
  /** Metres between two. */
  gap: number;
  /** From 0, upright, to 1, along the ground's normal. */
  align: number;
  /** The steepest ground, as `1 - normal.y`. */
  slopeMax: number;
}

/** Each built-in plant or stone, by its name. */
export const PLANTS: Readonly<Record<PlantName, Readonly<Plant>>> = {
  oak: { title: "Oak", isCover: false, gap: 9, align: 0, slopeMax: 0.2 },
  birch: { title: "Birch", isCover: false, gap: 6, align: 0, slopeMax: 0.22 },
  spruce: { title: "Spruce", isCover: false, gap: 5.5, align: 0, slopeMax: 0.27 },
  pine: { title: "Pine", isCover: false, gap: 7, align: 0, slopeMax: 0.27 },
  palm: { title: "Palm", isCover: false, gap: 7, align: 0, slopeMax: 0.12 },
  bush: { title: "Bush", isCover: false, gap: 3.5, align: 0.5, slopeMax: 0.3 },
  sagebrush: { title: "Sagebrush", isCover: false, gap: 3, align: 0.5, slopeMax: 0.25 },
  boulder: { title: "Boulder", isCover: false, gap: 10, align: 1, slopeMax: 0.3 },
  grass: { title: "Grass", isCover: true, gap: 0.42, align: 0.8, slopeMax: 0.35 },
  "dry-grass": { title: "Dry grass", isCover: true, gap: 0.8, align: 0.7, slopeMax: 0.35 },
  flowers: { title: "Flowers", isCover: true, gap: 1.6, align: 0.5, slopeMax: 0.25 },
  fern: { title: "Fern", isCover: true, gap: 1.7, align: 0.6, slopeMax: 0.3 },
  stones: { title: "Stones", isCover: true, gap: 2.2, align: 1, slopeMax: 0.3 },
};

interface Build {
  /** Metres from which each coarser level is drawn. */
  distances: number[];
  wind?: number;
  flutter?: number;
  collider?: [radius: number, height: number];
  cover?: Omit<CoverRules, "density">;
}

const BUILDS: Record<PlantName, Build> = {
  oak: { distances: [32, 68], wind: 0.18, flutter: 0.8, collider: [0.48, 6] },
  birch: { distances: [32, 68], wind: 0.4, flutter: 1, collider: [0.21, 10] },
  spruce: { distances: [36, 75], wind: 0.25, flutter: 0.4, collider: [0.3, 14] },
  pine: { distances: [36, 75], wind: 0.3, flutter: 0.5, collider: [0.32, 13] },
  palm: { distances: [30, 65], wind: 0.45, flutter: 1, collider: [0.4, 2] },
  bush: { distances: [12, 22], wind: 0.06, flutter: 0.6 },
  sagebrush: { distances: [7, 12], wind: 0.03, flutter: 0.3 },
  boulder: { distances: [10, 22], collider: [1.2, 1.1] },
  grass: {
    distances: [],
    wind: 0.07,
    flutter: 0.3,
    cover: { scale: [0.6, 1.2], variation: 0.2, clumping: 0.15, clumpSize: 5 },
  },
  "dry-grass": {
    distances: [],
    wind: 0.08,
    flutter: 0.3,
    cover: { scale: [0.6, 1.3], variation: 0.16, clumping: 0.7, clumpSize: 7 },
  },
  flowers: {
    distances: [],
    wind: 0.07,
    flutter: 0.3,
    cover: { scale: [0.7, 1.15], clumping: 1, clumpSize: 14 },
  },
  fern: {
    distances: [14],
    wind: 0.05,
    flutter: 0.5,
    cover: { scale: [0.65, 1.35], variation: 0.18, clumping: 0.95, clumpSize: 12 },
  },
  stones: { distances: [6], cover: { scale: [0.4, 1.5], variation: 0.25, clumping: 0.7 } },
};

/** Options of `makePlant`. */
export interface MakePlantOptions {
  /** Any finite number or any text. Each gives another shape, with the same textures. Default: 1. */
  seed?: number | string;
}

type Files = [key: string, bytes: Uint8Array][];
/** They take most of a plant's time, and little memory. */
const drawn = new Map<PlantName, Files[]>();

/** Copies of the textures of what is solid, and of the foliage. */
function texturesOf(name: PlantName): PartMaterial["textures"][] {
  const parts =
    drawn.get(name) ??
    drawPlant(name).map((images): Files =>
      Object.entries(images).map(([key, image]) => [key, encodeImage(image)]),
    );
  drawn.set(name, parts);
  return parts.map((files) => Object.fromEntries(files.map(([key, bytes]) => [key, bytes.slice()])));
}

/** Grows a built-in plant or stone, as an instanced layer for `addLayer` or for `writeWorld`'s `scatter`. */
export function makePlant(
  name: PlantName,
  options: MakePlantOptions = {},
): Omit<TerrainLayerInput, "instances"> {
  choice(name, "name", Object.keys(PLANTS));
  const { seed = 1 } = knownOptions(options, ["seed"]);
  const [{ title, gap, align, slopeMax }, { distances, wind, flutter, collider, cover }] = [
    PLANTS[name],
    BUILDS[name],
  ];
  const [finest, ...coarser] = growPlant(name, seedText(seed));
  const [solid, foliage] = texturesOf(name);
  const withParts = ({ proto, solidTriangles }: Grown): Omit<PrototypeLevel, "distance"> => ({
    proto,
    parts: [
      {
        triangles: solidTriangles,
        material: { name: wind ? "bark" : "stone", roughness: 0.9, textures: solid },
      },
      {
        triangles: proto.indices.length / 3 - solidTriangles,
        material: {
          name: "foliage",
          roughness: 0.8,
          textures: foliage,
          alphaCutoff: 0.5,
          doubleSided: true,
          flutter,
        },
      },
    ].filter(({ triangles }) => triangles > 0),
  });
  const levels = coarser
    .slice(0, distances.length)
    .map((level, i) => ({ ...withParts(level), distance: distances[i] as number }));
  return {
    name: title,
    ...withParts(finest as Grown),
    instanced: true,
    castShadow: !cover,
    ...(levels.length > 0 && { levels }),
    ...(wind && { wind }),
    ...(collider && { collider: { kind: "cylinder", radius: collider[0], height: collider[1] } }),
    ...(cover && {
      cover: {
        density: Number((1 / gap ** 2).toPrecision(2)),
        where: { slopeMax },
        align,
        ...structuredClone(cover),
      },
    }),
  };
}
