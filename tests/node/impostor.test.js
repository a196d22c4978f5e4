/** Impostors, mipmaps of leaves, and parts, against what geometry says they must show. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { bakeImpostor, cutoutMipmaps, encodeImage, plantParts } from "terrane";
import { Box3, Ray, Vector3 } from "three";
import { decodeLevels } from "../../dist/adapters/three/images.js";
import { near, rejectsCode, throwsCode } from "../support/assert.js";
import { box, card, flag, imageOf, onePart } from "../support/plants.js";
import { seeded } from "../support/random.js";

const pixelOf = ({ width, data }, x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];
const coverageOf = ({ data }, least) =>
  data.filter((value, i) => i % 4 === 3 && value >= least).length / (data.length / 4);

/** The ray through a place in a view, from -1 to 1 each way, as the guide defines it. */
function rayOf({ radius, middle, halfHeight, sphere }, column, row, x, y) {
  const [azimuth, elevation] = [(column * Math.PI) / 4, (row * Math.PI) / 6];
  const back = new Vector3().setFromSphericalCoords(1, Math.PI / 2 - elevation, azimuth);
  const right = new Vector3(Math.cos(azimuth), 0, -Math.sin(azimuth));
  const high = Math.min(sphere, halfHeight * Math.cos(elevation) + radius * Math.sin(elevation));
  const origin = new Vector3(0, middle, 0)
    .addScaledVector(back, 100)
    .addScaledVector(right, 1.0625 * radius * x)
    .addScaledVector(back.clone().cross(right), 1.0625 * high * y);
  return new Ray(origin, back.negate());
}

test("every view of a box shows what rays strike, in its colour and with its faces' normals", async () => {
  const [low, high] = [
    [-1, 0.5, -3],
    [4, 6, 0.5],
  ];
  const impostor = await bakeImpostor(onePart(box(low, high), { color: [1, 0.214, 0] }), { resolution: 32 });
  const [solid, [color], [normal]] = [
    new Box3().setFromArray([...low, ...high]),
    impostor.color,
    impostor.normal,
  ];
  near([impostor.radius, impostor.middle, impostor.halfHeight, impostor.foliage], [5, 3.25, 2.75, 0], 1e-6);
  assert.deepEqual(
    impostor.color.map(({ width }) => width),
    [256, 128, 64, 32],
  );
  let [inside, outside] = [0, 0];
  for (let i = 0; i < 256 * 128; i += 3) {
    const [x, y] = [i % 256, i >> 8];
    const faces = [
      [0, 0],
      [1, 0],
      [0, 1],
      [1, 1],
    ].map(([right, down]) => {
      const ray = rayOf(
        impostor,
        x >> 5,
        y >> 5,
        ((x % 32) + 0.25 + right / 2) / 16 - 1,
        1 - ((y % 32) + 0.25 + down / 2) / 16,
      );
      const hit = ray.intersectBox(solid, new Vector3())?.toArray();
      return hit?.map(
        (at, axis) => Number(Math.abs(at - high[axis]) < 1e-9) - Number(Math.abs(at - low[axis]) < 1e-9),
      );
    });
    if (new Set(faces.map(String)).size > 1) continue;
    if (!faces[0]) {
      outside++;
      assert.equal(pixelOf(color, x, y)[3], 0);
      continue;
    }
    inside++;
    near(pixelOf(color, x, y), [255, 127.5, 0, 255], 1);
    near(
      pixelOf(normal, x, y).slice(0, 3),
      faces[0].map((each) => 127.5 * (each + 1)),
      1,
    );
  }
  assert.ok(inside > 2000 && outside > 2000, `${inside} and ${outside}`);
});

test("a texture is cut out and upright, and only foliage keeps its front's normals on its back", async () => {
  const bake = (material) =>
    bakeImpostor(onePart(card(2, 4), { textures: { color: flag() }, ...material }), { resolution: 16 });
  const quarters = ({ color: [color] }, column) =>
    [
      [4, 4],
      [11, 4],
      [4, 12],
    ].map(([x, y]) => pixelOf(color, 16 * column + x, y));
  const leaf = await bake({ alphaCutoff: 0.5, doubleSided: true });
  const [red, green] = [
    [255, 0, 0, 255],
    [0, 255, 0, 255],
  ];
  assert.deepEqual(quarters(leaf, 0).slice(0, 2), [red, green]);
  assert.deepEqual(quarters(leaf, 4).slice(0, 2), [green, red]);
  assert.equal(quarters(leaf, 0)[2][3], 0);
  const [sheet, front] = [await bake({ doubleSided: true }), await bake({})];
  assert.deepEqual(
    [leaf, sheet].map(({ normal, foliage }) => [pixelOf(normal[0], 68, 4)[2], foliage]),
    [
      [255, 1],
      [0, 0],
    ],
  );
  assert.deepEqual(
    [0, 4].map((column) => quarters(front, column)[2][3]),
    [255, 0],
  );
});

test("sparse leaves cover as much in every mipmap, and clear pixels take their colour", () => {
  const random = seeded(1);
  const leaves = Array.from({ length: 40 }, () => [random.between(0, 250), random.between(0, 100)]);
  const image = imageOf(250, 100, (x, y) =>
    leaves.some(([u, v]) => (x - u) ** 2 + (y - v) ** 2 < 25) ? [40, 200, 10, 255] : [255, 0, 255, 0],
  );
  const [share, levels] = [coverageOf(image, 128), cutoutMipmaps(image, 0.5)];
  assert.deepEqual(
    levels.map(({ width, height }) => `${width}x${height}`).join(" "),
    "250x100 125x50 62x25 31x12 15x6 7x3 3x1 1x1",
  );
  assert.ok(share < 0.2);
  for (const level of levels.slice(0, 6)) near(coverageOf(level, 128), share, 0.045, `${level.width} wide`);
  for (const level of levels) {
    assert.ok(coverageOf(level, 128) >= share);
    assert.ok(level.data.every((value, i) => i % 4 === 3 || value === [40, 200, 10][i % 4]));
  }
  throwsCode(() => cutoutMipmaps(image, 2), "out_of_range", /cutoff/);
  throwsCode(() => cutoutMipmaps({ ...image, width: 251 }, 0.5), "length_mismatch", /image/);
});

test("mipmaps of data are plain means, and those of colours are means of light", () => {
  const image = imageOf(2, 2, (x) => [200 * x, 100, 0, 255]);
  assert.deepEqual(pixelOf(cutoutMipmaps(image, 0, { colorSpace: "linear" })[1], 0, 0), [100, 100, 0, 255]);
  // 200 is 0.578 in linear light, and half of that is 146 in sRGB.
  near(pixelOf(cutoutMipmaps(image, 0)[1], 0, 0), [146, 100, 0, 255], 6);
});

test("three.js keeps no more of a texture's file than it can use", async () => {
  const file = encodeImage(imageOf(40, 10, (x) => [200 * (x % 2), 100, 0, 255]));
  const sizesFor = async (use) =>
    (await decodeLevels(file, use)).map(({ width, height }) => [width, height].join("x"));
  assert.deepEqual(await sizesFor({ mostSide: 40, isColor: true }), ["40x10"]);
  assert.deepEqual(await sizesFor({ mostSide: 15, isColor: true, cutoff: 0.5 }), [
    "10x2",
    "5x1",
    "2x1",
    "1x1",
  ]);
  const [data, ...rest] = await decodeLevels(file, { mostSide: 39, isColor: false });
  assert.deepEqual([data.width, pixelOf(data, 3, 3), rest], [20, [100, 100, 0, 255], []]);
});

test("a part's mesh has its own triangles, many times over, and its material has every default", async () => {
  const proto = box([0, 0, 0], [1, 2, 3]);
  const parts = [
    { triangles: 4, material: { name: "bark" } },
    { triangles: 8, material: { flutter: 1 } },
  ];
  const [[bark, leaves], [coarse]] = plantParts({
    proto,
    parts,
    doubleSided: true,
    levels: [{ proto, distance: 9 }],
  });
  const cornersOf = ({ positions, indices }, from, to) =>
    [...indices.subarray(from, to)].flatMap((i) => [...positions.subarray(3 * i, 3 * i + 3)]);
  assert.deepEqual(
    [bark, leaves, coarse].map(({ mesh, copies }) => mesh.positions.length / 3 / copies),
    [8, 16, 24],
  );
  for (let copy = 0; copy < leaves.copies; copy++) {
    assert.deepEqual(cornersOf(leaves.mesh, 24 * copy, 24 * (copy + 1)), cornersOf(proto, 12, 36));
    assert.ok(leaves.mesh.indices.subarray(24 * copy, 24 * (copy + 1)).every((index) => index >> 4 === copy));
  }
  const defaults = {
    color: [1, 1, 1],
    roughness: 1,
    metalness: 0,
    alphaCutoff: 0,
    flutter: 0,
    doubleSided: true,
  };
  assert.deepEqual(bark.material, { ...defaults, name: "bark", isFoliage: false });
  assert.deepEqual([leaves.copies, leaves.material.isFoliage], [128, true]);
  throwsCode(
    () => plantParts({ proto, parts: [{ triangles: 13, material: {} }] }),
    "length_mismatch",
    /parts/,
  );
  await rejectsCode(bakeImpostor({ proto, parts: parts.slice(1) }), "length_mismatch", /parts/);
  await rejectsCode(bakeImpostor({ proto }, { resolution: 100 }), "out_of_range", /resolution/);
});
