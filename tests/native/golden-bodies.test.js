/**
 * A saved name and profile must give the same world in every release, so these checksums never change.
 * body_fingerprints.c is the other half.
 */
import assert from "node:assert/strict";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import { bodyFor } from "../support/bodies.js";
import { runNative } from "./programs.js";

const KEYS = ["name", "subdivisions", "bandCount", "noiseOctaves", "liquidCoverage", "noiseScale", "noisePersistence", "noiseLacunarity", "noisePower", "noiseRidge", "continentAmount", "continentScale", "reliefFlatness"];

const WORLDS = [
  [["", 4, 16, 1, 0, 1.4, 0.5, 2, 1, 0, 0, 1, 0], "tiles f79e925e noise 59482a7f mask 6fcfd414 map 88e63e28 prisms 5449240d smooth 34f8ec75"],
  [["Terra", 21, 32, 6, 0.62, 1.4, 0.55, 2, 1, 0, 0.8, 1, 0], "tiles 0bff3612 noise 0a169246 mask d885fbef map 14c4a1f2 prisms b87f9989 smooth 1867ba77"],
  [["Zoë 地球", 7, 9, 11, 0.3, 3.3, 0.7, 2.3, 1.7, 0.4, 0.5, 2.6, 0.35], "tiles 901db45d noise 59d0088d mask 4b2da8be map e5e98f04 prisms 775b616d smooth 432a1a18"],
];

function* results(body) {
  yield ["tiles", body.centers, body.bands, body.submerged];
  yield ["noise", ...body.noiseCube(11).faces];
  yield ["mask", ...body.oceanMask(11).faces];
  yield ["map", body.noiseMap(30).samples];
  body.dig(7, 3);
  const ramp = [[0, 0.25, 1], [1, 0.5, 0]];
  for (const style of ["prisms", "smooth"]) {
    const mesh = body.mesh({ style, sea: true, palette: { sea: ramp, land: ramp, rock: ramp } });
    yield [style, mesh.positions, mesh.normals, mesh.colors, mesh.uvs, mesh.indices];
  }
}

for (const [values, golden] of WORLDS) {
  test(`the body named "${values[0]}" has its golden checksums, in WebAssembly and natively`, (context) => {
    const body = bodyFor(context, Object.fromEntries(KEYS.map((key, i) => [key, values[i]])));
    const checksums = Array.from(results(body), ([name, ...arrays]) => {
      const checksum = arrays.reduce((sum, array) => crc32(array, sum), 0);
      return `${name} ${checksum.toString(16).padStart(8, "0")}`;
    });
    assert.equal(checksums.join(" "), golden);
    const { status, stdout, stderr } = runNative("body_fingerprints", ...values.map(String));
    assert.equal(status, 0, stderr);
    assert.equal(stdout.trim().replaceAll("\n", " "), golden);
  });
}
