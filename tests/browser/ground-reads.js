/** Runs in the page. Counts the ground's texture reads as they are executed, by having its shader give the count as its colour. */
import { makeTerrainAsset, generateHeightfield, TerrainQuery } from "terrane";
import { TerrainObject } from "terrane/three";
import * as THREE from "three";
import { paintArrays } from "../support/paint.js";
import { perspective } from "../support/three-scenes.js";

const READ = /\b(texelFetch|textureGrad|textureLod|texture2D|texture)\(/g;

/**
 * Hills with cliffs, on which squares of 16 m are painted with soft borders. Four layers meet at each corner. With 4 layers every
 * second square is of the same one, and with more they take turns.
 */
function painted(count, side) {
  const field = generateHeightfield({
    seed: 3,
    resolution: side,
    size: side - 1,
    height: 0.43 * side,
    island: 0,
  });
  const layerAt = (x, z) => (x & 1) + 2 * (z & 1) + 4 * (((x >> 1) + 3 * (z >> 1)) % (count / 4));
  const partsOf = (at) =>
    at % 16 === 0 && at > 0
      ? [
          [at / 16 - 1, 0.5],
          [at / 16, 0.5],
        ]
      : [[at >> 4, 1]];
  const paint = paintArrays(side * side, (i) =>
    partsOf(i % side).flatMap(([x, a]) =>
      partsOf(Math.floor(i / side)).map(([z, b]) => [layerAt(x, z), Math.round(252 * a * b)]),
    ),
  );
  const layers = Array.from({ length: count }, (_, i) => ({ name: `${i}`, size: 2 }));
  return makeTerrainAsset({ ...field, surface: { layers, ...paint } });
}

let renderer;

/** The mean and the greatest number for a pixel of ground, by view, and how many reads the shader's text has. */
export function countReads(count, width, height, side = 257) {
  const image = { width: 4, height: 4, data: new Uint8Array(64).fill(128) };
  const [asset, pixels] = [painted(count, side), new Uint8Array(4 * width * height)];
  const object = new TerrainObject(asset, {
    layerTexture: () => ({ color: image, normal: image, roughness: image, height: image }),
  });
  const { onBeforeCompile } = object.material;
  let inText;
  object.material.onBeforeCompile = (shader, ...rest) => {
    onBeforeCompile(shader, ...rest);
    // three.js's own chunks are not included yet, so these are all the ground's.
    inText = shader.fragmentShader.match(READ).length;
    const macros = ["texelFetch(a, b, c)", "textureGrad(a, b, c, d)"].map(
      (call) => `#define counted_${call} (reads += 1.0, ${call})\n`,
    );
    shader.fragmentShader =
      `float reads = 0.0;\n${macros.join("")}${shader.fragmentShader.replace(READ, "counted_$&")}`.replace(
        "#include <dithering_fragment>",
        "gl_FragColor = vec4(reads / 255.0, 0.0, 0.0, 1.0);",
      );
  };
  renderer ??= new THREE.WebGLRenderer();
  const target = new THREE.WebGLRenderTarget(width, height);
  renderer.setRenderTarget(target);
  const query = new TerrainQuery(asset);
  const over = (x, up, z) => [x, query.heightAt(x, (z * side) / 257) + up, (z * side) / 257];
  const views = {
    "from 2 m": [over(3, 2, 100), over(3, 1, 90)],
    "from 50 m": [over(3, 50, 110), over(0, 0, 30)],
    "from 400 m": [over(0, 400, 100), over(0, 0, 0)],
  };
  const counts = Object.entries(views).map(([name, [from, to]]) => {
    const camera = perspective(from, to, 60, width / height);
    object.update(camera, height);
    renderer.render(new THREE.Scene().add(object), camera);
    renderer.readRenderTargetPixels(target, 0, 0, width, height, pixels);
    const reads = pixels.filter((value, i) => i % 4 === 0 && value > 0);
    return [
      name,
      {
        mean: reads.reduce((sum, value) => sum + value, 0) / reads.length,
        most: reads.reduce((a, b) => Math.max(a, b)),
      },
    ];
  });
  for (const each of [object, query, target]) each.dispose();
  return { inText, views: Object.fromEntries(counts) };
}
