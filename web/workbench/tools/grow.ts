/** Gives a world new tiles. */
import type { WorldInfo, WorldRect } from "terrane";
import {
  BufferGeometry,
  DoubleSide,
  LineBasicMaterial,
  LineLoop,
  Mesh,
  MeshBasicMaterial,
  Plane,
  PlaneGeometry,
  Ray,
  Vector3,
  type Object3D,
} from "three";
import { inSteps } from "../jobs/tasks.js";
import { element } from "../ui/dom.js";
import { checkFields, numberField, optionalNumber } from "../ui/fields.js";
import { form } from "../ui/controls.js";
import { Signal, watchAll } from "../ui/signal.js";
import { Backlog } from "./backlog.js";
import type { Contact, Tool, ToolMaker } from "./tool.js";

const SIDES = ["West", "North", "East", "South"];
const LABELS = { level: "Height, m" };

/** The tiles that two places span. */
function tilesBetween({ origin, spacing, tileCells }: WorldInfo, from: Contact, to: Contact): WorldRect {
  const edge = (metres: number, axis: 0 | 1, beyond: number): number => {
    const side = spacing[axis] * tileCells;
    return origin[axis] + side * (Math.floor((metres - origin[axis]) / side) + beyond);
  };
  const [xs, zs] = [
    [from.x, to.x],
    [from.z, to.z],
  ];
  return [
    edge(Math.min(...xs), 0, 0),
    edge(Math.min(...zs), 1, 0),
    edge(Math.max(...xs), 0, 1),
    edge(Math.max(...zs), 1, 1),
  ];
}

/** @param rows Of tiles, for each of `SIDES`. The corners go with the north and the south. */
function stripsRound({ bounds, spacing, tileCells }: WorldInfo, rows: number[]): WorldRect[] {
  const [x0, z0, x1, z1] = bounds;
  const [west = 0, north = 0, east = 0, south = 0] = rows.map(
    (count, i) => count * tileCells * spacing[i % 2 ? 1 : 0],
  );
  const strips: WorldRect[] = [
    [x0 - west, z0, x0, z1],
    [x1, z0, x1 + east, z1],
    [x0 - west, z0 - north, x1 + east, z0],
    [x0 - west, z1, x1 + east, z1 + south],
  ];
  return strips.filter(([left, top, right, bottom]) => left < right && top < bottom);
}

/** A little smaller all round, so that rounding cannot bring in the tiles beyond. */
function inset({ spacing: [x, z] }: WorldInfo, [x0, z0, x1, z1]: WorldRect): WorldRect {
  return [x0 + x / 4, z0 + z / 4, x1 - x / 4, z1 - z / 4];
}

export const grow: ToolMaker = (host): Tool => {
  const { editing, tasks, display, strokes, toolbox } = host;
  const level = new Signal<number | undefined>(undefined);
  const counts = SIDES.map(() => new Signal(0));
  host.opened.watch(() => (level.value = undefined));
  /** Where there is no ground, the pointer is at this height. */
  const floor = (): number =>
    [level.value, display.sea, host.terrain?.bounds.min.y].find(Number.isFinite) ?? 0;

  const add = (...rects: WorldRect[]): void => {
    const height = level.value;
    tasks.run("Adding tiles", async (signal, progress) => {
      const { editor } = editing;
      if (!editor || !("world" in editor)) return;
      const change = await editing.sweep(async () => {
        editor.begin("Grow");
        try {
          for (const [i, rect] of rects.entries()) {
            const onProgress = inSteps((share) => {
              progress((i + share) / rects.length);
            });
            await editor.addTiles(inset(editor.world.info, rect), { level: height, signal, onProgress });
          }
          return editor.end();
        } finally {
          editor.cancel();
        }
      });
      if (!change) host.sayUnchanged("Grow", "The world has those tiles already.");
    });
  };

  const addSides = (): void => {
    const info = editing.world?.info;
    if (!info) return;
    try {
      checkFields(options);
      const strips = stripsRound(
        info,
        counts.map(({ value }) => value),
      );
      if (strips.length > 0) add(...strips);
      else host.sayUnchanged("Grow", "No side has any tiles to add.");
    } catch (error) {
      host.report("Grow failed", error);
    }
  };
  const sides = form(
    addSides,
    element("h3", {}, "Rows of tiles to add"),
    ...counts.map((count, i) => numberField(SIDES[i] as string, count, { whole: true, least: 0 })),
    element("button", {}, "Add tiles"),
  );
  sides.className = "stack";
  const options = element("div", {}, optionalNumber(LABELS.level, level, "as beside it"), sides);

  const material = new MeshBasicMaterial({
    color: "#8cffe6",
    opacity: 0.35,
    transparent: true,
    depthTest: false,
    side: DoubleSide,
  });
  const preview = new Mesh(new PlaneGeometry().rotateX(-Math.PI / 2), material);
  let start: Contact | undefined;
  // The sea hides where the world ends.
  const corners = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ].map(([x = 0, z = 0]) => new Vector3(x / 2, 0, z / 2));
  const edge = new LineLoop(
    new BufferGeometry().setFromPoints(corners),
    new LineBasicMaterial({ color: material.color, transparent: true, depthTest: false }),
  );
  const lay = (object: Object3D, rect: WorldRect | undefined): void => {
    const [x0, z0, x1, z1] = rect ?? [0, 0, 1, 1];
    object.visible = rect !== undefined;
    object.position.set((x0 + x1) / 2, floor(), (z0 + z1) / 2);
    object.scale.set(x1 - x0, 1, z1 - z0);
  };
  host.scene.add(preview);
  host.scene.add(edge);
  watchAll([strokes.contact, strokes.active, toolbox.chosen, editing.revision, host.opened], () => {
    const [at, info] = [
      strokes.contact.value,
      toolbox.chosen.value?.options === options ? editing.world?.info : undefined,
    ];
    if (!strokes.active.value) start = undefined;
    lay(preview, at && info && tilesBetween(info, start ?? at, at));
    lay(edge, info?.bounds);
  });

  return {
    name: "Grow",
    group: "Terrain",
    icon: "M3 9h12v12H3zM9 9v12M3 15h12M19 2v6M16 5h6",
    hint: "Click or drag beyond the edge to add tiles there, or add whole rows of them.",
    labels: LABELS,
    options,
    enter: host.redraw,
    leave: host.redraw,
    isHidden: () => editing.world === undefined,
    suits: () => editing.world !== undefined,
    ring: () => ({ radius: 0, falloff: 0 }),
    ground: () => ({
      heightAt: floor,
      raycast(origin, direction) {
        const ray = new Ray(new Vector3(...origin), new Vector3(...direction));
        const distance = ray.distanceToPlane(new Plane(new Vector3(0, 1, 0), -floor()));
        return distance === null
          ? null
          : { point: ray.at(distance, new Vector3()).toArray(), normal: [0, 1, 0], distance };
      },
    }),
    press(at) {
      const backlog = new Backlog<never>();
      let last = (start = at);
      return {
        move: (to) => (last = to),
        end: backlog.end,
        cancel: backlog.cancel,
        async run() {
          await backlog.hasMore();
          if (editing.world && !backlog.isCancelled) add(tilesBetween(editing.world.info, at, last));
        },
      };
    },
  };
};
