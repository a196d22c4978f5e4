/** Simple plants whose pictures and distances can be worked out, for Node and for pages. */
import { encodeImage, makeTerrainAsset } from "terrane";
import { seeded } from "./random.js";

/** A box with a face of its own on each side, from `low` to `high`. */
export function box(low, high) {
  const [positions, normals, uvs, indices] = [[], [], [], []];
  for (let face = 0; face < 6; face++) {
    const [axis, isHigh] = [face >> 1, face & 1];
    for (const [u, v] of [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ]) {
      const corner = [];
      [corner[axis], corner[(axis + 1) % 3], corner[(axis + 2) % 3]] = isHigh ? [1, u, v] : [0, v, u];
      positions.push(...corner.map((end, i) => (end ? high : low)[i]));
      normals.push(...[0, 1, 2].map((i) => (i === axis ? 2 * isHigh - 1 : 0)));
      uvs.push(u, v);
    }
    indices.push(...[0, 1, 2, 0, 2, 3].map((i) => 4 * face + i));
  }
  return meshOf({ positions, normals, uvs, indices });
}

/** An upright rectangle that faces +z, with its texture upright. */
export function card(halfWidth, height) {
  return meshOf({
    positions: [-halfWidth, 0, 0, halfWidth, 0, 0, halfWidth, height, 0, -halfWidth, height, 0],
    normals: [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1],
    uvs: [0, 1, 1, 1, 1, 0, 0, 0],
    indices: [0, 1, 2, 0, 2, 3],
  });
}

function meshOf({ indices, ...rest }) {
  const floats = Object.entries(rest).map(([key, values]) => [key, Float32Array.from(values)]);
  return { ...Object.fromEntries(floats), indices: Uint16Array.from(indices) };
}

export function imageOf(width, height, pixel) {
  const data = Uint8Array.from({ length: 4 * width * height }, (_, i) => {
    const at = i >> 2;
    return pixel(at % width, Math.floor(at / width))[i & 3];
  });
  return { width, height, data };
}

/** Its top half is red on the left and green on the right, and its bottom half is clear. */
export const flag = () =>
  encodeImage(
    imageOf(32, 32, (x, y) => (y >= 16 ? [0, 0, 0, 0] : x < 16 ? [255, 0, 0, 255] : [0, 255, 0, 255])),
  );

export const onePart = (proto, material) => ({
  proto,
  parts: [{ triangles: proto.indices.length / 3, material }],
});

/** A post of 2 x 10 x 2 m, with further levels from 30 and 60 m. */
export function post(fields) {
  const proto = box([-1, 0, -1], [1, 10, 1]);
  const levels = [30, 60].map((distance) => ({ proto, distance }));
  return { name: "posts", proto, levels, instanced: true, impostorDistance: 120, ...fields };
}

export const upright = (x, z, scale = 1, yaw = 0) => [x, 0, z, scale, yaw, 1, 1, 1, 0, 0];

export function plain(size, layers, fields) {
  const resolution = fields?.resolution ?? 65;
  const heights = new Float32Array(resolution ** 2);
  return makeTerrainAsset({ resolution, size, height: 50, heights, chunkRes: 17, layers, ...fields });
}

/** Instances of any scale and lean, on level ground. */
export function strewn(count, size, isAllowed = () => true) {
  const [random, records] = [seeded(count), []];
  while (records.length < 10 * count) {
    const [x, z] = [random.between(-size / 2, size / 2), random.between(-size / 2, size / 2)];
    const tilt = [random.between(-0.4, 0.4), random.between(-0.4, 0.4)];
    if (isAllowed(x, z))
      records.push(x, 0, z, random.between(0.5, 2), random.between(0, 6), 1, 1, 1, ...tilt);
  }
  return records;
}
