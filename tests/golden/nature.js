/** nature.c does the same. These hashes change whenever a material or a plant is redrawn. */
export async function* results({ library }) {
  const { drawGroundMaterial, drawPlant, growPlant } = await import(
    new URL("glue/nature/nature.js", library)
  );
  const { growWoods } = await import(new URL("glue/nature/woods.js", library));
  for (const name of ["mud", "sand", "cliff", "forest-floor"])
    yield [name, ...Object.values(drawGroundMaterial(name, 1, 0x807060, 32)).map(({ data }) => data)];
  for (const name of ["palm", "bush", "stones"]) {
    const [{ proto }, , coarsest] = growPlant(name, "5");
    yield [
      name,
      proto.positions,
      proto.normals,
      proto.colors,
      proto.uvs,
      proto.indices,
      coarsest.proto.positions,
    ];
  }
  yield ["flowers", drawPlant("flowers")[1].color.data];

  const heights = Float32Array.from({ length: 1600 }, (_, i) => ((i % 40) * ((i % 7) + 50)) / 4096);
  const limits = { heightMin: 3, heightMax: 18, slopeMax: 0.3, scaleMin: 0.7, scaleMax: 1.3 };
  const tree = { ...limits, within: 0.8, edge: 0.1, open: 0.01, align: 0.5, ground: 1, floor: 1 };
  const { surface, instances } = growWoods(
    { resolution: 40, size: 300, height: 40, heights },
    [{ name: "grass" }, { name: "floor", paintOnly: true }],
    { seed: "5", spacing: 7, standSize: 150, share: 0.5, fade: 2, sea: 1, dwellers: [tree] },
  );
  yield ["woods", surface.weights, instances[0]];
}
