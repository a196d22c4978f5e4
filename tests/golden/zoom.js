/** zoom.c does the same. These hashes never change: a saved seed is the same world in every release. */
export function* results({ planet }) {
  const worlds = [
    ["default", {}, { lon: 21.3, lat: -13.7, edge: 1 }],
    [
      "small",
      { body: { name: "Zoë", noiseOctaves: 3, noiseRidge: 0.5, liquidCoverage: 0.3 }, circumference: 9e4 },
      { lon: 45, lat: 35.26, edge: 150 },
    ],
  ];
  for (const [name, settings, view] of worlds) {
    const zoom = planet.createZoomMap({ ...settings, maxMaps: 2 });
    const map = zoom.update(view).at(-1);
    const { lon, lat } = view;
    const places = [
      map.base,
      zoom.heightAt(0, 90),
      zoom.heightAt(180, -5),
      zoom.blendedHeightAt(lon + 0.2, lat),
    ];
    yield [`${name}-map`, map.heights, zoom.slopes(map), zoom.directions(map)];
    yield [`${name}-places`, Float64Array.from(places)];
    yield [`${name}-field`, zoom.toHeightfield({ resolution: 20 }).heights];
    zoom.dispose();
  }
}
