/** Noise, decoding, packing, meshes and queries. terrain.c is the other half. */
export function* results({ terrane }) {
  const generated = terrane.generateHeightfield({
    seed: "golden",
    resolution: [151, 97],
    origin: [-3e7, 12345.678],
  });
  yield ["noise", generated.heights];
  const png = terrane.writeHeightmap(generated);
  yield ["encode", png];
  yield ["decode", terrane.decodePng16(png).samples];
  const field = terrane.readHeightmap(png);
  yield ["heights", field.heights];
  const packed = terrane.packTerrain(field);
  yield ["pack", packed];
  yield ["unpack", terrane.unpackTerrain(packed).heights];
  for (const level of [0, 1, 2]) {
    const mesh = terrane.chunkMesh(field, 1, 0, 65, level, "auto", null, { uvs: true, morph: true });
    yield ["mesh", mesh.positions, mesh.normals, mesh.indices, mesh.uvs, mesh.morph];
  }
  const query = new terrane.TerrainQuery(field);
  yield [
    "query",
    query.heightsAt(Float64Array.from({ length: 2000 }, (_, i) => (i % 2 ? 12346 : -3e7) + i / 3)),
  ];
  const { point, normal, distance } = query.raycast([-3e7, 900, 12346], [1, -2, 0.9]);
  yield ["ray", Float64Array.of(...point, ...normal, distance)];
  query.dispose();
}
