/** Impostors, each baked once for all the objects and layers that show its prototype. */
import { bakeImpostor, type Impostor, type TerrainLayer } from "terrane";
import type { Texture } from "three";
import { remembered } from "./ready.js";
import { textureOf } from "./textures.js";

export interface BakedImpostor extends Impostor {
  colors: Texture;
  normals: Texture;
}

/** By the prototype's positions. */
const known = new WeakMap<Float32Array, { identity: unknown[]; baking: Promise<BakedImpostor> }>();

export function impostorOf(layer: TerrainLayer): Promise<BakedImpostor> {
  const { positions, normals, indices, uvs, colors } = layer.proto;
  const identity = [normals, indices, uvs, colors, layer.parts, layer.doubleSided, Boolean(layer.cover)];
  const earlier = known.get(positions);
  if (earlier?.identity.every((each, i) => each === identity[i])) return earlier.baking;
  const baking = remembered(
    bakeImpostor(layer).then((baked) => ({
      ...baked,
      colors: textureOf(baked.color, true),
      normals: textureOf(baked.normal, false),
    })),
  );
  known.set(positions, { identity, baking });
  return baking;
}
