import assert from "node:assert/strict";
import { test } from "node:test";
import { validateBytes } from "gltf-validator";
import { PNG } from "pngjs";
import { BODY_PALETTES } from "terrane/planet";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { near } from "../support/assert.js";
import { bodyFor } from "../support/bodies.js";
import { commandFolder } from "../support/command.js";

const NAME = 'Zoë "b" \\ 地球';
const OPTIONS = {
  radius: 50,
  coreRadius: 40,
  subdivisions: 4,
  bandCount: 9,
  liquidCoverage: 0.4,
  noiseScale: 2,
  noiseOctaves: 3,
  noisePersistence: 0.6,
  noiseLacunarity: 2.2,
  noisePower: 1.5,
  noiseRidge: 0.2,
  continentAmount: 0.5,
  continentScale: 2,
  reliefFlatness: 0.3,
};
const WORDS = [
  ...["--planet", "--seed", NAME],
  ...Object.entries(OPTIONS).flatMap(([name, value]) => [
    `--${name.replace(/[A-Z]/, "-$&").toLowerCase()}`,
    String(value),
  ]),
];

test("a planet's GLB passes the Khronos validator, and three.js reads the body's mesh from it", async (context) => {
  const { run, read } = commandFolder(context);
  for (const [words, options, style] of [
    [[], {}, { sea: true }],
    [
      ["--style", "smooth", "--sea-floor", "--palette", "ice"],
      {},
      { style: "smooth", palette: BODY_PALETTES.ice },
    ],
    [["--flat-surface"], { flatSurface: true }, { sea: true, palette: BODY_PALETTES.star }],
  ]) {
    const { status, stdout, stderr } = run("generate", "world.GLB", ...WORDS, ...words);
    assert.deepEqual([status, stderr], [0, ""]);
    assert.match(stdout, /^Wrote world\.GLB: 162 tiles/);
    const { issues } = await validateBytes(read("world.GLB"));
    assert.deepEqual(issues.messages, []);
    const { scene, parser } = await new GLTFLoader().parseAsync(read("world.GLB").buffer, "");
    assert.ok(parser.json.nodes.some(({ name }) => name === NAME));
    const { attributes, index } = scene.getObjectByProperty("isMesh", true).geometry;
    const mesh = bodyFor(context, { name: NAME, ...OPTIONS, ...options }).mesh(style);
    assert.deepEqual(
      [attributes.position.array, attributes.normal.array, index.array],
      [mesh.positions, mesh.normals, mesh.indices],
    );
    near(attributes.color.array, mesh.colors, 1e-6);
  }
});

test("a planet's PNG16 holds its noise, and the command says what the codes stand for", (context) => {
  const { run, read } = commandFolder(context);
  const { status, stdout } = run("generate", "world.png", ...WORDS, "--map-width", "64");
  assert.equal(status, 0);
  const body = bodyFor(context, { name: NAME, ...OPTIONS });
  const map = body.noiseMap(64);
  const { width, height, depth, color, data } = PNG.sync.read(Buffer.from(read("world.png")), {
    skipRescale: true,
  });
  assert.deepEqual([width, height, depth, color], [64, 32, 16, false]);
  assert.deepEqual(
    data.filter((_, i) => i % 4 === 0),
    map.samples,
  );
  const [min, max, shore] = /values (\S+) and (\S+)\.\n.* code (\d+)/.exec(stdout).slice(1).map(Number);
  near([min, max, min + (shore / 65535) * (max - min)], [map.min, map.max, body.seaThreshold], 3e-5);
});

test("a wrong call for a planet says why, and writes nothing", (context) => {
  const { run, names } = commandFolder(context);
  for (const [words, message] of [
    [["a.terrane", "--planet"], /\.glb or \.png/],
    [["a.glb", "--subdivisions", "4"], /needs --planet/],
    [["a.glb", "--planet", "--erosion", "1"], /--erosion does nothing for a planet/],
    [["a.png", "--planet", "--style", "smooth"], /--style does nothing for a \.png/],
    [["a.glb", "--planet", "--continent-scale", "4"], /between 1 and 3/],
    [["a.png", "--planet", "--map-width", "99999"], /16384/],
  ]) {
    const { status, stderr } = run("generate", ...words);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
  assert.deepEqual(names(), []);
});
