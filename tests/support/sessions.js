/** Editors that work together through a host, with seeded edits and delays. */
import { findInstances } from "terrane";
import { EVERY_TOOL, TREE } from "./editing.js";

/** Each editor's patches wait on their way to the host, which orders them, and again on their way back. */
export class Host {
  ordered = [];
  members = [];

  /** The editor's terrain must have all patches so far. */
  join(editor) {
    this.members.push({ editor, outbox: [], heard: this.ordered.length });
  }

  send(member) {
    const patch = member.editor.takePatch();
    if (patch) member.outbox.push(patch);
  }

  receive(member) {
    if (member.outbox.length > 0) this.ordered.push(member.outbox.shift());
  }

  deliver(member) {
    if (member.heard < this.ordered.length) member.editor.applyPatch(this.ordered[member.heard++]);
  }

  settle() {
    for (const member of this.members) {
      member.editor.end();
      this.send(member);
      while (member.outbox.length > 0) this.receive(member);
    }
    for (const member of this.members) while (member.heard < this.ordered.length) this.deliver(member);
  }
}

/** What another editor's work may make of a sound edit: its layer, its surface or its room is gone. */
const OVERTAKEN = ["out_of_range", "value_out_of_range", "invalid_argument", "aborted"];

export async function attempt(edit) {
  try {
    await edit();
  } catch (error) {
    if (!OVERTAKEN.includes(error.code)) throw error;
  }
}

/** The edits that assets and worlds share. `place()` gives a brush's x, z and radius; `rect()` one of 6 x 5 samples. */
export function commonEdits(editor, random, place, rect) {
  function brush() {
    const [tool, at] = [random.pick(EVERY_TOOL), place()];
    // A brush that jumps may be far from where its stroke began.
    const from = tool.tool === "ramp" && at.jump ? { from: [at.x - 5, at.z] } : {};
    return editor.apply({ ...tool, ...at, ...from, seed: random.integer(0, 3) });
  }
  const name = () => random.pick(["trees", "rocks", "ferns"]);
  /** The first in an area, so that editors often take the same one. */
  const single = (edit) => () => {
    const { x, z, radius } = place();
    const [found] = findInstances(editor.asset ?? editor.world, { x, z, radius });
    return found && edit(found.id);
  };
  const spot = ({ x, z } = place()) => ({ x: 4 * Math.round(x / 4), z: 4 * Math.round(z / 4) });
  const sweeps = EVERY_TOOL.filter(({ tool }) => tool !== "ramp");
  return [
    ...Array(12).fill(brush),
    ...Array(3).fill(() => editor.undo()),
    () => editor.redo(),
    () => editor.begin(),
    () => editor.begin(),
    () => editor.end(),
    () => editor.cancel(),
    () => editor.hold(0.1),
    () => editor.apply({ tool: random.pick(["raise", "lower"]), ...place(), strength: 70 }),
    () => editor.apply({ tool: "biome", biome: random.pick(["fen", "heath", "moor"]), ...place() }),
    () => editor.apply({ tool: "scatter", layer: name(), gap: 3, offset: -1, ...place() }),
    () => editor.placeInstance(random() < 0.7 ? 0 : name(), spot()),
    ...Array(2).fill(single((id) => [0, 1].map(() => editor.moveInstance(id, spot())))),
    single((id) => editor.moveInstance(id, { offset: random.integer(0, 3), align: random.integer(0, 1) })),
    single((id) => editor.removeInstance(id)),
    () => editor.applyAll(random.pick(sweeps), { rect: rect() }),
    () =>
      editor.write({
        rect: rect(),
        heights: new Float32Array(30).fill(random()),
        holes: Uint8Array.from({ length: 30 }, () => random() < 0.1),
      }),
    () =>
      random.pick([
        () =>
          editor.addLayer({
            name: name(),
            proto: TREE,
            instances: [1, 5, 1, 1, 0, 1, 1, 1, 0, 0, 1, 9, 1, 1, 0, 1, 1, 1, 0, 0],
          }),
        () => editor.updateLayer(name(), random() < 0.5 ? { fade: 100 * random() } : { name: name() }),
        () => editor.removeLayer(name()),
        () => editor.set({ seaLevel: random() / 2 }),
        () => editor.write({ soil: random() < 0.2 ? null : Uint8Array.of(1, 2, random.integer(0, 255)) }),
      ])(),
  ];
}

/** `turns` of edits and of messages. `editsOf(editor)` lists what an editor may do. */
export async function work(host, random, turns, editsOf) {
  for (let turn = 0; turn < turns; turn++) {
    const [member, chance] = [random.pick(host.members), random()];
    if (chance < 0.4) await attempt(random.pick(editsOf(member.editor)));
    else if (chance < 0.55) host.send(member);
    else if (chance < 0.7) host.receive(member);
    else host.deliver(member);
  }
}
