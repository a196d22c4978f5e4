/** The rows of the editor. */
import { createEditor, findInstances, memoryStore, openWorld, writeWorld } from "terrane";
import { none } from "./handles.js";
import { anyId, instanceFields } from "./instances.js";
import { asset, copyOf, ignore, instance, proto, rect } from "./inputs.js";

const image = () => ({ resolution: 2, heights: Float32Array.of(0, 1, 1, 0.5) });
const shape = () => ({ x: 0.5, z: 0.5, radius: 4 });
const rules = () => ({ heightMin: -99, slopeMax: 1, biomes: ["heath", 1], ground: "any" });

const TOOLS = [
  () => ({ tool: "raise", where: rules(), image: image() }),
  ...["smooth", "flatten", "terrace", "noise", "erode", "thermal", "water", "hole", "fill", "erase"].map(
    (tool) => () => ({ tool }),
  ),
  () => ({ tool: "stamp", image: image() }),
  () => ({ tool: "color", color: [1, 0, 0] }),
  () => ({ tool: "biome", biome: "moor" }),
  () => ({ tool: "weights", layer: 1 }),
  () => ({ tool: "scatter", layer: "pines", gap: 2, scale: [1, 2], color: [1, 1, 1] }),
];
const patch = () => ({
  rect: rect(),
  heights: new Float32Array(6),
  holes: new Uint8Array(6),
  colors: new Uint8Array(18),
  biome: new Uint8Array(6),
  water: new Float32Array(6),
  weights: new Uint8Array(24),
});

/** Leaves a step to undo and one to redo. */
function edit(editor) {
  editor.apply({ tool: "raise", ...shape() });
  editor.apply({ tool: "lower", ...shape() });
  editor.undo();
}

/** Opens a stroke, and gives the arguments. */
const inStroke =
  (...args) =>
  (editor) => {
    editor.begin();
    editor.apply({ tool: "raise", ...shape() });
    return [...args];
  };

/** Another editor's work on the same terrain, where this one's lies too. */
function foreignPatch() {
  const other = createEditor(asset());
  other.apply({ tool: "erase", ...shape() });
  const bytes = other.takePatch();
  other.dispose();
  return bytes;
}
let foreign;

const written = memoryStore();
await writeWorld({ ...asset(), origin: [-4, -4] }, written, { tileCells: 64 });

async function world(own) {
  const opened = own(await openWorld(memoryStore(new Map(written.files)), { workers: 0 }));
  await opened.load([-9, -9, 9, 9]);
  return opened;
}

/** The methods that go other ways on a world. */
const ON_A_WORLD = {
  isCostly: true,
  args: async (own) => [await world(own)],
  state: (editor) => [
    editor.world.heightAt(0.5, 0.5),
    editor.world.info.bounds,
    findInstances(editor.world, [-9, -9, 9, 9]),
    editor.undoLabel,
    editor.redoLabel,
  ],
  members: {
    apply: () => [{ tool: "scatter", layer: 0, gap: 2, ...shape() }],
    moveInstance: (editor) => [anyId(editor.world), instanceFields()],
    set: () => [{ seaLevel: 0.5 }],
    addLayer: () => [{ name: "ferns", proto: proto(), instances: instance() }],
    addTiles: () => [[-20, 0, -19, 1], { level: 1, onProgress: ignore }],
  },
};

export const EDITOR = {
  createEditor: [
    {
      isCostly: true,
      args: () => [asset(), { maxHistoryBytes: 1e6 }],
      prepare: edit,
      state: (editor) => [copyOf(editor.asset), editor.undoLabel, editor.redoLabel],
      members: {
        begin: inStroke("a"),
        apply: [...TOOLS, () => ({ tool: "ramp", from: [-3, -3] })].map((tool) => () => [
          { ...tool(), ...shape() },
        ]),
        hold: inStroke(0.05),
        end: inStroke(),
        cancel: inStroke(),
        undo: none,
        redo: none,
        applyAll: [
          () => [{ tool: "thermal" }, { rect: rect(), passes: 2, onProgress: ignore }],
          ...[
            { tool: "erode", droplets: 2 },
            { tool: "scatter", layer: 0, gap: 3 },
          ].map((tool) => () => [{ ...tool }]),
        ],
        write: [() => [patch()], () => [{ ...patch(), holes: new Uint8Array(6).fill(1) }]],
        set: [
          () => [{ seaLevel: 0.5, colors: null, origin: [1, 2], biomeNames: ["a", "b", "c"] }],
          () => [{ holes: new Uint8Array(asset().heights.length).fill(1) }],
        ],
        setRange: () => [{ base: -20, height: 900 }],
        regrid: () => [{ resolution: 5 }],
        addLayer: () => [{ name: "ferns", proto: proto(), instances: instance() }],
        updateLayer: () => ["pines", { fade: 9, collider: { kind: "box", radius: 1, height: 1 } }],
        removeLayer: () => [0],
        placeInstance: () => ["pines", instanceFields()],
        moveInstance: (editor) => [
          anyId(editor.asset),
          { ...instanceFields(), align: undefined, tilt: [0, 1] },
        ],
        removeInstance: (editor) => [anyId(editor.asset)],
        takePatch() {
          // An editor's name in its patches is random, whereas tries are compared by their results.
          crypto.getRandomValues = (bytes) => bytes;
          return [];
        },
        applyPatch: (editor) => (editor.takePatch(), [(foreign ??= foreignPatch()).slice()]),
        subscribe: () => [ignore],
        clearHistory: none,
      },
    },
    ON_A_WORLD,
  ],
  terrainEditsSince: () => [asset(), 0],
};
