/** The one instance that is selected: its outline in the view, its controls, and the edits to it. */
import {
  getInstance,
  locateInstance,
  TerraneError,
  type InstanceFields,
  type TerrainInstance,
} from "terrane";
import {
  Box3,
  BoxGeometry,
  EdgesGeometry,
  LineBasicMaterial,
  LineSegments,
  MathUtils,
  Object3D,
  Vector3,
} from "three";
import type { TerrainEditor } from "../../scene/terrain/terrain.js";
import { button, logSlider, slider, type Span } from "../../ui/controls.js";
import { element } from "../../ui/dom.js";
import { checkFields, HEIGHT, numberField } from "../../ui/fields.js";
import { degrees, metres, percent } from "../../ui/format.js";
import { Signal, watchAll } from "../../ui/signal.js";
import type { Dial, ToolHost } from "../tool.js";
import { SCALES } from "./prototypes.js";

/** What a key does to its size, and to its turn in radians. */
const [SIZE_STEP, TURN_STEP] = [1.15, Math.PI / 16];

const isNotLoaded = (error: unknown): boolean => error instanceof TerraneError && error.code === "not_loaded";

function outline(): Object3D {
  const material = new LineBasicMaterial({ color: "#8cffe6", transparent: true, depthTest: false });
  return new Object3D().add(new LineSegments(new EdgesGeometry(new BoxGeometry()), material));
}

export class Selection {
  /** In the editor's metres. */
  readonly instance = new Signal<TerrainInstance | undefined>(undefined);
  readonly element: HTMLElement;
  readonly #host: ToolHost;
  readonly #outline = outline();

  constructor(host: ToolHost) {
    const { editing } = (this.#host = host);
    this.element = this.#controls();
    host.scene.add(this.#outline);
    host.opened.watch(() => (this.instance.value = undefined));
    watchAll([editing.edit, editing.revision], () => {
      if (this.instance.value) this.select(this.instance.value.id);
    });
    this.instance.watch((instance) => {
      this.#mark(instance);
    });
  }

  /** Its foot, in the world's metres. */
  footOf({ x, y, z }: TerrainInstance): Vector3 {
    const origin = this.#host.editing.terrain?.toLocal({ x: 0, z: 0 }) ?? { x: 0, z: 0 };
    return new Vector3(x - origin.x, y, z - origin.z);
  }

  /** One whose ground a world has let go of stays as it was last seen. */
  select(id: string): void {
    const { terrain } = this.#host.editing;
    try {
      this.instance.value = (terrain && getInstance(terrain.content, id)) ?? undefined;
    } catch (error) {
      if (!isNotLoaded(error)) throw error;
    }
  }

  /** For work that has its turn. A world is loaded first if it lacks the instance's ground, or that of another place. */
  async whenLoaded<T>(work: () => T, id?: string, place?: { x: number; z: number }): Promise<T | undefined> {
    const { editing, tasks } = this.#host;
    const { world } = editing;
    try {
      return work();
    } catch (error) {
      if (!world || !isNotLoaded(error)) throw error;
    }
    const reach = 2 * Math.max(...world.info.spacing);
    const places = [
      id === undefined ? null : locateInstance(world, id),
      place && ([place.x, place.z] as const),
    ];
    const hasCome = await tasks.wait("Loading the ground", async (signal) => {
      for (const [x, z] of places.filter((each) => each != null))
        await world.load([x - reach, z - reach, x + reach, z + reach], { signal });
    });
    return hasCome && world === editing.world ? work() : undefined;
  }

  #change(label: string, work: (editor: TerrainEditor, instance: TerrainInstance) => unknown): void {
    const { editing, tasks } = this.#host;
    tasks.queue(label, () => {
      const instance = this.instance.value;
      return (
        instance &&
        this.whenLoaded(() => editing.step(label, (editor) => work(editor, instance)), instance.id)
      );
    });
  }

  #set(label: string, fields: (instance: TerrainInstance) => InstanceFields): void {
    this.#change(label, (editor, instance) => editor.moveInstance(instance.id, fields(instance)));
  }

  readonly remove = (): void => {
    this.#change("Remove", (editor, { id }) => editor.removeInstance(id));
  };

  readonly adjust = (dial: Dial, steps: number): void => {
    if (dial === "rotation") this.#set("Turn", ({ yaw }) => ({ yaw: yaw + steps * TURN_STEP }));
    if (dial === "radius")
      this.#set("Size", ({ scale }) => ({ scale: MathUtils.clamp(scale * SIZE_STEP ** steps, ...SCALES) }));
  };

  #controls(): HTMLElement {
    const [size, turn, lift] = [new Signal(1), new Signal(0), new Signal(0)];
    const control = (made: HTMLElement, label: string, fields: () => InstanceFields): HTMLElement => {
      made.onchange = () => {
        const stated = fields();
        this.#set(label, () => (checkFields(made), stated));
      };
      return made;
    };
    const about = element("p", { className: "hint", id: "selected", role: "status" });
    const controls = element(
      "fieldset",
      { className: "stack" },
      control(logSlider("Size", size, new Signal<Span>(SCALES), percent), "Size", () => ({
        scale: size.value,
      })),
      control(slider("Turn", turn, [0, 359, 1], degrees), "Turn", () => ({
        yaw: turn.value * MathUtils.DEG2RAD,
      })),
      control(numberField("Lift, m", lift, HEIGHT), "Lift", () => ({ offset: lift.value })),
      button("Remove", this.remove, "Remove it (Delete)"),
    );
    this.instance.watch((instance) => {
      controls.disabled = !instance;
      about.textContent = "Nothing is selected.";
      if (!instance) return;
      const { x, y, z } = this.footOf(instance);
      about.textContent = `${instance.layer} at x ${metres(x)}, z ${metres(z)}`;
      [size.value, turn.value] = [instance.scale, instance.yaw * MathUtils.RAD2DEG];
      lift.value = Number((y - (this.#host.terrain?.ground.heightAt(x, z) ?? y)).toFixed(1));
    });
    return element("div", { className: "stack" }, about, controls);
  }

  #mark(instance: TerrainInstance | undefined): void {
    const [whole, edges] = [this.#outline, this.#outline.children[0] as Object3D];
    const layer = instance && this.#host.editing.outline?.layers[instance.layerIndex];
    if (layer ?? whole.visible) this.#host.redraw();
    whole.visible = layer !== undefined;
    if (!instance || !layer) return;
    const [box, [x, z]] = [new Box3().setFromArray(layer.proto.positions), instance.tilt];
    box.getCenter(edges.position);
    box.getSize(edges.scale).addScalar(0.01);
    whole.position.copy(this.footOf(instance));
    whole.scale.setScalar(instance.scale);
    whole.quaternion.setFromUnitVectors(
      whole.up,
      new Vector3(x, Math.sqrt(Math.max(1 - x * x - z * z, 0)), z).normalize(),
    );
    whole.rotateY(instance.yaw);
  }
}
