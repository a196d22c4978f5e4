/** The twin of world.c: the files of two leaves, the second of which ends early, and of their parent. */
export async function* results({ terrane }) {
  const length = 100 * 65;
  const heights = Float32Array.from({ length }, (_, i) => {
    const [x, z] = [(i % 100) - 40, Math.floor(i / 100) - 30];
    return (9000 - 3 * x * x - z * z + ((i * 7) % 31)) / 4096;
  });
  const water = Float32Array.from({ length }, (_, i) => (i % 100 < 9 ? 0.75 : -1));
  const colors = Uint8Array.from({ length: 3 * length }, (_, i) => (i * i) % 61);
  const positions = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0);
  const proto = { positions, normals: positions, indices: Uint16Array.of(0, 1, 2) };
  const asset = { resolution: 100, resolutionZ: 65, size: 99, sizeZ: 64, height: 20, heights, water, colors };
  const store = terrane.memoryStore();
  await terrane.writeWorld(asset, store, { tileCells: 64, scatter: [{ name: "trees", proto, spacing: 2 }] });
  for (const name of ["0_0_0", "0_1_0", "1_0_0"])
    yield [`tile-${name}`, [...store.files].find(([key]) => key.includes(`/${name}_`))[1]];
}
