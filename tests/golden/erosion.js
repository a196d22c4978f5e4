/** The twin of erosion.c. The grid is large enough for all three sizes of droplet, and its steps are unequal. */
export async function* results({ terrane }) {
  const heights = Float32Array.from({ length: 391 * 385 }, (_, i) => {
    const [x, z] = [(i % 391) - 180, Math.floor(i / 391) - 200];
    return (120000 - x * x - z * z + ((i * 7) % 131)) / 131072;
  });
  const editor = terrane.createEditor({
    resolution: 391,
    resolutionZ: 385,
    size: 390,
    sizeZ: 450,
    height: 100,
    heights,
  });
  const rain = { tool: "erode", seed: "rain", droplets: 600 };
  const at = { x: 160.3, z: -7.1, radius: 45 };
  await editor.applyAll(rain);
  yield ["erode-all", heights];
  editor.apply({ ...rain, ...at });
  yield ["erode-dab", heights];
  editor.apply({ tool: "thermal", talusDegrees: 10, ...at });
  yield ["thermal-dab", heights];
  editor.dispose();
}
