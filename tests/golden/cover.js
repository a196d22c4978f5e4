/** The twin of cover.c. */
export async function* results({ terrane }) {
  const heights = Float32Array.from({ length: 61 * 45 }, (_, i) => {
    const [x, z] = [(i % 61) - 30, Math.floor(i / 61) - 20];
    return (1600 - x * x - z * z + ((i * 7) % 31)) / 2048;
  });
  const field = { resolution: 61, resolutionZ: 45, size: 75, sizeZ: 61, height: 20, heights, seaLevel: 0.4 };
  const surface = { layers: [{ name: "grass" }, { name: "rock", auto: { slopeMin: 0.12 } }] };
  const covers = {
    plain: { density: 3 },
    ruled: { density: 7.5, clumping: 0.8, align: 0.6, where: { on: ["grass"], slopeMax: 0.2 } },
  };
  for (const [name, cover] of Object.entries(covers)) {
    const asset = { ...field, surface, layers: [{ name, cover }] };
    const { places, attr } = terrane.coverInstances(asset, 0, [-30.3, -40, 21, 17.7]);
    yield [`cover-${name}`, places, attr];
  }
}
