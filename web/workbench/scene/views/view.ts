/** A way to colour the ground. */
import { Color, type Material, type Object3D, type ShaderMaterialParameters, type Vector3 } from "three";
import type { Terrain } from "../terrain/terrain.js";

/** Metres, with `min` below `max`. */
export interface HeightRange {
  min: number;
  max: number;
}

/** Colours are sRGB, as "#rrggbb". */
export interface Legend {
  caption?: string;
  /** A gradient, whose colours and labels are each evenly spaced. */
  ramp?: { colors: readonly string[]; labels: readonly string[] };
  swatches?: readonly { color: string; label: string }[];
}

export interface View {
  name: string;
  /** Under the sun and the sky, with water and instances; otherwise the bare ground, in the colours that it is painted. */
  outdoors: boolean;
  /** GLSL that defines `vec3 paint(inout GroundPoint ground)`, a linear colour. scene/materials.ts has what it may use. */
  shader: string;
  /** Whether it reads the meshes' colours, as `ground.tint`. */
  tinted?: boolean;
  /** Whether the library's material takes its place on a terrain whose layers have textures. */
  textured?: boolean;
  parameters?: ShaderMaterialParameters;
  /** The ground is drawn a second time with this. */
  overlay?: Material;
  beforeFrame?(range: HeightRange, terrain: Terrain, eye: Vector3): void;
  beforeMesh?(mesh: Object3D): void;
  legend(range: HeightRange, terrain: Terrain): Legend | undefined;
}

/** An sRGB colour as a linear one in GLSL. */
export function glslColor(color: string): string {
  return `vec3(${new Color(color)
    .toArray()
    .map((channel) => channel.toFixed(5))
    .join(", ")})`;
}

/** GLSL that defines `vec3 ramp(float share)`, so that a shader and its legend have one list of colours. */
export function glslRamp(colors: readonly string[]): string {
  const last = colors.length - 1;
  return /* glsl */ `
    vec3 ramp(float share) {
      const vec3 stops[] = vec3[](${colors.map(glslColor).join(", ")});
      float at = clamp(share, 0.0, 1.0) * ${last}.0;
      int stop = min(int(at), ${last - 1});
      return mix(stops[stop], stops[stop + 1], at - float(stop));
    }`;
}
