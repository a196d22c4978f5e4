/** The twin of plants.c. */
export async function* results({ terrane }) {
  const numbers = (length, of) => Float32Array.from({ length }, (_, i) => of(i));
  const proto = {
    positions: numbers(90, (i) => ((i * i * 7) % 41) / 8 - (i % 3 === 1 ? 0 : 2.5)),
    normals: numbers(90, (i) => (i % 3 === Math.floor(i / 3) % 3 ? 1 : 0)),
    uvs: numbers(60, (i) => ((i * 5) % 13) / 8),
    indices: Uint16Array.from({ length: 30 }, (_, i) => i),
  };
  const data = Uint8Array.from({ length: 4 * 12 * 10 }, (_, i) => (i * i * 3 + i) % 251);
  const textures = { color: terrane.encodeImage({ width: 12, height: 10, data }) };
  const parts = [
    { triangles: 10, material: { color: [1, 0.5, 0.75], textures, alphaCutoff: 0.25, doubleSided: true } },
  ];
  const { color, normal } = await terrane.bakeImpostor({ proto, parts }, { resolution: 16 });
  yield ["impostor", color[0].data, color[2].data, normal[0].data, normal[2].data];

  const pos = Uint16Array.from({ length: 3 * 900 }, (_, i) => (i * i * 31 + i * 977) % 65536);
  const attr = Uint8Array.from({ length: 8 * 900 }, (_, i) => (i % 8 === 0 ? 16 + (i % 37) : 100 + (i % 53)));
  const layer = { name: "tree", proto, instanced: true, fade: 0, count: 900, pos, attr };
  const field = { resolution: 3, size: 400, height: 20, heights: new Float32Array(9), chunkRes: 3 };
  const vegetation = terrane.createVegetation({ ...field, layers: [layer] }, 0);
  const viewProjection = [1, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1, -1, 0, -4, 98, 100];
  const { batches } = vegetation.select({ x: 0, y: 2, z: 100, viewHeight: 48, viewProjection });
  vegetation.dispose();
  for (const { places, attr: chosen } of batches) yield ["chosen", places, chosen];
  yield ["pages", batches[1].pages.table];
}
