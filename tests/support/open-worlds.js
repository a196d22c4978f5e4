/** Open worlds, for tests in Node. */
import { openWorld } from "terrane";

/** A world that is disposed of when the test ends. */
export async function worldFor(context, store, options) {
  const world = await openWorld(store, options);
  context.after(() => world.dispose());
  return world;
}

export async function settle(world, viewers) {
  world.update(viewers);
  await world.idle();
}

/** A store that reads from another, and lists the keys. `answer` may give other bytes, or throw. */
export function watched(store, answer = (_, bytes) => bytes) {
  const keys = [];
  const read = async (key) => (keys.push(key), answer(key, await store.read(key)));
  return { keys, read, write: (key, bytes) => store.write(key, bytes), remove: (key) => store.remove(key) };
}

export const nameOf = ({ level, x, z }) => `${level}/${x}/${z}`;

/** All that is drawn, as plain data. */
export const drawnBy = (world) =>
  world.resident.map((patch) => {
    const instances = patch.instances.map(({ matrices, colors }) => ({ matrices, colors }));
    return { name: nameOf(patch), mesh: world.borrowMesh(patch), water: patch.water, instances };
  });
