import { seeded } from "../../support/random.js";
import { createEditor, openWorld } from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { median } from "../harness/measure.js";
import { atMost, duration } from "../harness/report.js";
import { benchWorldCopy, KILOMETRES } from "../harness/world.js";

export const title = `a raise dab of radius 32 samples on a drawn world of ${KILOMETRES} km, over the same on 1 km`;

const [ROUNDS, WARM_ROUNDS] = [160, 40];

/** Both worlds are the same landscape round (0, 0), where the viewer stands. A second editor hears each dab as a patch. */
async function digger(kilometres) {
  const [folder, remove] = await benchWorldCopy(kilometres);
  const [world, copy] = [await openWorld(folder), await openWorld(folder)];
  const [editor, listener, random] = [createEditor(world), createEditor(copy), seeded(1)];
  for (const each of [world, copy]) await each.load([-200, -200, 200, 200], { keep: true });
  const viewer = { x: 0, y: world.heightAt(0, 0) + 60, z: 0 };
  world.update(viewer);
  await world.idle();
  let meshes = 0;
  world.on("mesh", () => meshes++);
  const spent = { dab: [], meshes: [], save: [], patch: [], bytes: [] };
  async function timed(part, work) {
    const start = performance.now();
    await work();
    spent[part].push(performance.now() - start);
  }
  async function dig() {
    const [x, z, before] = [random.between(-100, 100), random.between(-100, 100), meshes];
    const height = world.heightAt(x, z);
    await timed("dab", () => editor.apply({ tool: "raise", x, z, radius: 32 }));
    await timed("meshes", () => (world.update(viewer), world.idle()));
    await timed("save", () => world.save().then(() => world.idle()));
    await timed("patch", () => {
      const patch = editor.takePatch();
      listener.applyPatch(patch);
      editor.applyPatch(patch);
      spent.bytes.push(patch.length);
    });
    // Or what the patch set off would be counted in the other world's turn.
    await Promise.all([world.idle(), copy.idle()]);
    agree("the heights", [world.heightAt(x, z), copy.heightAt(x, z)], [height + 1, height + 1], 0.05);
    agree("that it was meshed again", [Number(meshes > before)], [1]);
  }
  const close = () => {
    for (const handle of [editor, listener, world, copy]) handle.dispose();
    remove();
  };
  const typical = (parts) =>
    median(spent.dab.map((_, i) => parts.reduce((sum, part) => sum + spent[part][i], 0)).slice(WARM_ROUNDS));
  return { dig, typical, close };
}

export async function* rows() {
  const worlds = [await digger(1), await digger(KILOMETRES)];
  for (let round = 0; round < ROUNDS; round++) for (const { dig } of worlds) await dig();
  const row = (label, parts, targets) => {
    const [small, large] = worlds.map(({ typical }) => typical(parts));
    return {
      label,
      cells: { Terrane: duration(large), "1 km": duration(small) },
      ratio: large / small,
      ...targets,
    };
  };
  yield row("the dab, its meshes and a save to a folder", ["dab", "meshes", "save"], {
    must: atMost(1.3),
    aim: atMost(1),
  });
  yield row("the dab alone, with its undo record", ["dab"]);
  yield row("the dab and its meshes", ["dab", "meshes"]);
  yield row("the save alone", ["save"]);
  yield row("taking its patch, and applying that to both copies", ["patch"]);
  yield { label: "the patch's bytes, for about 3,000 samples", ratio: worlds[1].typical(["bytes"]) };
  for (const { close } of worlds) close();
}
