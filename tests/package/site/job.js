/** The main job, for any platform. `load` gives the bytes of a file of the site. */
export async function mainJob(terrane, load, world) {
  await terrane.init();
  const field = terrane.readHeightmap(await load("a.png"), { min: 0, max: 28, size: 2 });
  const asset = terrane.unpackTerrain(terrane.packTerrain(field));
  const query = new terrane.TerrainQuery(asset);
  const stream = await terrane.openTerrain(world, { workers: 1 });
  stream.update({ x: 0, z: 0 });
  await stream.idle();
  const answers = {
    indices: terrane.chunkMesh(asset, 0, 0, 3, 0).indices.length,
    height: query.heightAt(0, 0),
    distance: query.raycast([0, 30, 0], [0, -1, 0]).distance,
    streamedHeight: stream.heightAt(0, 0),
    workers: stream.stats.workers,
  };
  query.dispose();
  stream.dispose();
  return answers;
}

/** The same in a page or a worker. A failure is an answer too, so that the test can show it. */
export function browserJob(terrane, site = location.href) {
  const load = async (name) => (await fetch(new URL(name, site))).arrayBuffer();
  return mainJob(terrane, load, new URL("world/terrain.json", site)).catch(String);
}

export function show(answers) {
  document.body.append(Object.assign(document.createElement("output"), { value: JSON.stringify(answers) }));
}
