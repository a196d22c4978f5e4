/** The tools for one instance: Place sets one down, and Select takes hold of one. A drag with either moves it. */
import type { TerrainInstance } from "terrane";
import { Vector3 } from "three";
import type { GroundQuery, TerrainEditor } from "../../scene/terrain/terrain.js";
import { element } from "../../ui/dom.js";
import { Backlog } from "../backlog.js";
import type { Contact, Stroke, Tool, ToolHost, ToolMaker } from "../tool.js";
import { Prototypes, scaleFor, type Prototype } from "./prototypes.js";
import { Selection } from "./selection.js";

/** Radians by which the pointer may wander before a click becomes a drag. */
const SLOP = 0.008;

const selections = new WeakMap<ToolHost, Selection>();

function selectionOf(host: ToolHost): Selection {
  const selection = selections.get(host) ?? new Selection(host);
  selections.set(host, selection);
  return selection;
}

/**
 * All of it is one step.
 * @param take Gives the id of the instance that is dragged.
 * @param align How far it leans with the ground that it comes to. Without it, it keeps its tilt.
 */
function drag(
  host: ToolHost,
  label: string,
  take: (editor: TerrainEditor) => Promise<string | undefined>,
  align?: number,
): Stroke {
  const [{ editing }, selection, backlog] = [host, selectionOf(host), new Backlog<Contact>()];
  const run = async (): Promise<void> => {
    const { editor, terrain } = editing;
    if (!editor || !terrain || backlog.isCancelled) return;
    editor.begin(label);
    let isDone = false;
    try {
      const id = await take(editor);
      if (id === undefined) return;
      selection.select(id);
      while (await backlog.hasMore()) {
        const to = backlog.take().findLast(({ x, z }) => terrain.ground.heightAt(x, z) !== null);
        if (to)
          await selection.whenLoaded(
            () => editor.moveInstance(id, { ...terrain.toLocal(to), align }),
            id,
            to,
          );
      }
      isDone = !backlog.isCancelled;
    } finally {
      // Another terrain may have been opened meanwhile.
      if (editor === editing.history) editor[isDone ? "end" : "cancel"]();
    }
  };
  return { move: backlog.add.bind(backlog), end: backlog.end, cancel: backlog.cancel, run };
}

/** What both tools have. The selection is kept from one to the other. */
function singleTool(
  host: ToolHost,
  options: HTMLElement,
  enter?: () => void,
): Omit<Tool, "name" | "icon" | "hint"> {
  const selection = selectionOf(host);
  return {
    group: "Objects",
    key: "I",
    labels: { scale: "Size", yaw: "Turn", offset: "Lift, m" },
    options,
    adjust: selection.adjust,
    remove: selection.remove,
    enter() {
      options.append(selection.element);
      enter?.();
      host.display.goOutdoors();
    },
  };
}

export const place: ToolMaker = (host) => {
  const [prototypes, selection] = [new Prototypes(host, "Prototype"), selectionOf(host)];
  const { chosen } = prototypes.gallery;
  const scale = (): number => (host.editing.outline ? scaleFor(host.editing.outline) : 1);
  return {
    ...singleTool(host, element("div", {}, prototypes.element), prototypes.list.bind(prototypes)),
    name: "Place",
    icon: "M10 21v-4M4 17l6-13 6 13zM19 3v6M16 6h6",
    hint: "Sets one down where you click. Keep the button down to move it.",
    ring: () => ({ radius: ((chosen.value?.gap ?? 0) * scale()) / 2, falloff: 0 }),
    press(at) {
      const prototype = chosen.value as Prototype;
      const { name, align } = prototype;
      const fields = {
        x: 0,
        z: 0,
        ...host.editing.terrain?.toLocal(at),
        align,
        scale: scale(),
        yaw: 2 * Math.PI * Math.random(),
      };
      const take = (editor: TerrainEditor): Promise<string | undefined> => {
        prototypes.bring(editor, prototype);
        return selection.whenLoaded(() => editor.placeInstance(name, fields), undefined, at);
      };
      return drag(host, "Place", take, align);
    },
  };
};

export const select: ToolMaker = (host) => {
  const selection = selectionOf(host);
  /** What the latest ray has struck, and for a drag: the ray of its press, and the turn from that to the instance's foot. */
  let struck: { instance: TerrainInstance; ray: Vector3; toFoot: Vector3 } | undefined;
  let isDragged = false;
  host.toolbox.chosen.watch((tool) => {
    if (tool?.remove !== selection.remove) selection.instance.value = undefined;
  });

  /** A tree that is held by its crown keeps its foot at the same distance below the pointer. */
  const raycast: GroundQuery["raycast"] = (origin, direction) => {
    const [ground, ray] = [host.terrain?.ground, new Vector3(...direction)];
    if (!ground) return null;
    if (struck && host.strokes.active.value) {
      isDragged ||= ray.angleTo(struck.ray) > SLOP;
      return isDragged ? ground.raycast(origin, ray.add(struck.toFoot).toArray()) : null;
    }
    const hit = ground.raycast(origin, direction, Infinity, { instances: true });
    const instance = hit?.instance;
    const toFoot =
      instance &&
      selection
        .footOf(instance)
        .sub(new Vector3(...origin))
        .normalize()
        .sub(ray);
    [struck, isDragged] = [toFoot && { instance, ray, toFoot }, false];
    selection.instance.value = instance;
    return hit;
  };

  return {
    ...singleTool(host, element("div", {}, selection.element)),
    name: "Select",
    icon: "M3 7V3h4M17 3h4v4M21 17v4h-4M7 21H3v-4M12 18v-3M8 15l4-9 4 9z",
    hint: "Click a tree, a rock or a model, and drag to move it. Delete removes it.",
    ground: () => ({ heightAt: (x, z) => host.terrain?.ground.heightAt(x, z) ?? null, raycast }),
    press() {
      const id = struck?.instance.id;
      if (id === undefined) return undefined;
      const stroke = drag(host, "Move", () => Promise.resolve(id));
      return {
        ...stroke,
        move(to) {
          if (isDragged) stroke.move(to);
        },
      };
    },
  };
};
