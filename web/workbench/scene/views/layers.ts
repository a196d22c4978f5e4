import { isTextured } from "../terrain/terrain.js";
import { layerColor } from "./layer-color.js";
import { glslColor, type View } from "./view.js";

export const layers: View = {
  name: "Layers",
  outdoors: true,
  tinted: true,
  textured: true,
  shader: /* glsl */ `
    vec3 paint(inout GroundPoint ground) {
      #ifdef USE_COLOR
        // A grain in place of textures. It leaves the mean colour as it is.
        vec4 broad = noiseAt(TURN * ground.pattern, 4096.0), middle = noiseAt(ground.pattern, 512.0);
        vec4 close = noiseAt(TURN * ground.pattern, 64.0);
        float steep = smoothstep(0.5, 0.8, length(ground.normal.xz));
        float pale = smoothstep(0.3, 0.7, ground.tint.g), hollow = clamp(5.0 * ground.hollow, -1.0, 1.0);
        float green = smoothstep(1.1, 1.6, ground.tint.g / max(ground.tint.r, 1e-3));
        vec2 bumps = mix(0.12, 0.6, steep) * (1.0 - 0.6 * pale) * (middle.xy + 0.5 * close.xy);
        ground.normal = normalize(ground.normal - vec3(bumps.x, 0.0, bumps.y));
        vec3 mottle = mix(vec3(0.2), vec3(0.5, 0.22, 0.1), green) * (broad.w + 0.5 * middle.w - 0.5 * hollow) + 0.22 * (middle.z + close.z);
        return 0.75 * ground.tint * (1.0 + (1.0 - 0.8 * pale) * mottle);
      #else
        return mix(${glslColor("#55585c")}, ${glslColor("#c4c6c8")}, heightShare(ground.y));
      #endif
    }`,
  // Materials speak for themselves.
  legend: (_, terrain) =>
    isTextured(terrain)
      ? undefined
      : {
          caption: terrain.colored
            ? "The terrain's own colours."
            : "It has no layers or colours, so it is shaded by height.",
          swatches: terrain.layers.map((layer) => ({ color: layerColor(layer), label: layer.name })),
        },
};
