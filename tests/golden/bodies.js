/** Three bodies: the defaults, one like the Earth, and one that uses every setting. */
const WORLDS = [
  { subdivisions: 4 },
  {
    name: "Terra",
    subdivisions: 21,
    bandCount: 32,
    liquidCoverage: 0.62,
    noiseOctaves: 6,
    noisePersistence: 0.55,
    continentAmount: 0.8,
  },
  {
    name: "Zoë 地球",
    subdivisions: 7,
    bandCount: 9,
    liquidCoverage: 0.3,
    noiseOctaves: 11,
    noiseScale: 3.3,
    noisePersistence: 0.7,
    noiseLacunarity: 2.3,
    noisePower: 1.7,
    noiseRidge: 0.4,
    continentAmount: 0.5,
    continentScale: 2.6,
    reliefFlatness: 0.35,
  },
];

function* resultsOf(body) {
  yield ["tiles", body.centers, body.bands, body.submerged];
  yield ["noise", ...body.noiseCube(11).faces];
  yield ["mask", ...body.oceanMask(11).faces];
  yield ["map", body.noiseMap(30).samples];
  body.dig(7, 3);
  const ramp = [
    [0, 0.25, 1],
    [1, 0.5, 0],
  ];
  for (const style of ["prisms", "smooth"]) {
    const mesh = body.mesh({ style, sea: true, palette: { sea: ramp, land: ramp, rock: ramp } });
    yield [style, mesh.positions, mesh.normals, mesh.colors, mesh.uvs, mesh.indices];
  }
}

export function* results({ planet }) {
  for (const options of WORLDS) {
    const body = planet.createBody(options);
    yield* resultsOf(body);
    body.dispose();
  }
}
