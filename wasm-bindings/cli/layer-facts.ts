/** What `terrane info` says of layers. An image is told by its size alone. */
import type { Surface, TerrainLayer } from "terrane";
import { formatBytes } from "./output.js";

export type SurfaceLayerFacts = Omit<Surface["layers"][number], "textures"> & {
  /** The bytes of each. */
  textures?: Record<string, number>;
};

export interface LayerFacts extends Pick<TerrainLayer, "name" | "count" | "instanced" | "cover"> {
  /** Of the prototype and then of each level, if it has parts or levels. */
  triangles?: number[];
  parts?: number;
  textureBytes?: number;
}

export function surfaceLayerFacts({ textures, ...rest }: Surface["layers"][number]): SurfaceLayerFacts {
  const images = Object.entries<Uint8Array>({ ...textures });
  return textures
    ? { ...rest, textures: Object.fromEntries(images.map(([slot, { length }]) => [slot, length])) }
    : rest;
}

export function layerFacts(layer: TerrainLayer): LayerFacts {
  const { name, count, instanced, cover, parts, levels = [] } = layer;
  const forms = [layer, ...levels];
  const images = new Set(
    forms
      .flatMap((form) => form.parts ?? [])
      .flatMap(({ material }) => Object.values(material.textures ?? {})),
  );
  return {
    ...{ name, count, instanced, cover, parts: parts?.length },
    ...((parts ?? levels.length > 0) && { triangles: forms.map(({ proto }) => proto.indices.length / 3) }),
    ...(images.size > 0 && { textureBytes: [...images].reduce((sum, { length }) => sum + length, 0) }),
  };
}

export function describeSurfaceLayer({ name, paintOnly, textures }: SurfaceLayerFacts): string {
  const traits = [paintOnly && "paint only", textures && "textured"].filter(Boolean);
  return traits.length > 0 ? `${name} (${traits.join(", ")})` : name;
}

export function describeLayer({
  name,
  count,
  instanced,
  cover,
  triangles,
  parts = 1,
  textureBytes,
}: LayerFacts): string {
  const traits = [
    cover ? `ground cover, ${cover.density} a square metre` : `${count} instances`,
    instanced && !cover && "instanced",
    triangles && `${triangles.join(" / ")} triangles`,
    parts > 1 && `${parts} parts`,
    textureBytes && `${formatBytes(textureBytes)} of textures`,
  ];
  return `${name}: ${traits.filter(Boolean).join(", ")}`;
}
