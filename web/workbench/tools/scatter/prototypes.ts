/** What can be planted: the built-in plants, the user's models, and the layers that the terrain has. */
import { readModel, type MeshData, type Note, type TerrainLayer, type TerrainLayerInput } from "terrane";
import { makePlant, PLANTS, type PlantName } from "terrane/presets";
import { Box3, MathUtils, Vector3 } from "three";
import { wording } from "../../files/wording.js";
import type { Outline, TerrainEditor } from "../../scene/terrain/terrain.js";
import { fileButton, fold } from "../../ui/controls.js";
import { element } from "../../ui/dom.js";
import { checkFields, LENGTH, optionalNumber } from "../../ui/fields.js";
import { Gallery, type Exhibit } from "../../ui/gallery.js";
import { Signal } from "../../ui/signal.js";
import type { ToolHost } from "../tool.js";
import { portrait } from "./portrait.js";

type Look = Omit<TerrainLayerInput, "instances">;

export interface Prototype {
  name: string;
  isCover: boolean;
  /** Which built-in plant it is, if any. */
  plant?: PlantName;
  /** The first values of the tools' settings: metres between two, how far they lean with the ground, and 1 − normal.y. */
  gap: number;
  align: number;
  slopeMax: number;
  /** A built-in plant is grown when this is first called. */
  look(): Look;
}

/** A model of more is simplified: thousands of it may be in view. */
const MOST_TRIANGLES = 50_000;
/** An instance's scale is stored in steps of 1/32, up to 7.97. */
export const SCALES = [0.125, 5] as const;

function builtIn(plant: PlantName): Prototype {
  let grown: Look | undefined;
  return { ...PLANTS[plant], name: PLANTS[plant].title, plant, look: () => (grown ??= makePlant(plant)) };
}

function prototypeOf(layer: Look, isCover: boolean): Prototype {
  const { x, y, z } = new Box3().setFromArray(layer.proto.positions).getSize(new Vector3());
  const gap = Math.max(1.2 * Math.max(x, z, y / 4), 0.05);
  return { name: layer.name, isCover, gap, align: 0, slopeMax: 0.25, look: () => layer };
}

/** They last as long as the page. */
const offered = [...new Set(["pine", ...Object.keys(PLANTS)] as PlantName[])].map(builtIn);
const portraits = new WeakMap<Prototype | MeshData["positions"], HTMLElement>();

function freeName(stem: string, taken: readonly { name: string }[]): string {
  let name = stem;
  for (let n = 2; taken.some((each) => each.name === name); n++) name = `${stem} ${n}`;
  return name;
}

/** At their own size, things would be too small to see on a coarse grid. */
export const scaleFor = ({ spacing }: Outline): number =>
  MathUtils.clamp(Math.round(spacing[0] / 8) / 2, 1, SCALES[1]);

/** A gallery of things to scatter, or of ground cover, to which the user can add a model. */
export class Prototypes {
  readonly gallery: Gallery<Prototype & Exhibit>;
  readonly element: HTMLElement;
  readonly #host: ToolHost;
  readonly #isCover: boolean;

  constructor(host: ToolHost, kind: "Prototype" | "Cover") {
    this.#host = host;
    this.#isCover = kind === "Cover";
    this.gallery = new Gallery(kind);
    this.element = element("div", { className: "stack" }, this.gallery.element, this.#modelControls());
    host.editing.settled.watch(() => {
      if (this.element.isConnected) this.list();
    });
  }

  /** The terrain's layer for a prototype, if it has one yet. */
  layerOf({ name }: Prototype): TerrainLayer | undefined {
    return this.#host.editing.outline?.layers.find((layer) => layer.name === name);
  }

  /** Gives the terrain a layer for a prototype, unless it has one. */
  bring(editor: TerrainEditor, prototype: Prototype, fields?: Partial<Look>): void {
    const { outline } = this.#host.editing;
    if (!outline || this.layerOf(prototype)) return;
    // A coarse grid is seen from farther than plants of their own size are drawn.
    const reach = !this.#isCover && scaleFor(outline) > 1 && { cullDistance: Infinity };
    editor.addLayer({ ...prototype.look(), name: prototype.name, ...reach, ...fields });
  }

  /** A layer of the terrain's own takes the place of a prototype of its name. */
  list(chosen?: string): void {
    const layers = this.#host.editing.outline?.layers ?? [];
    const others = layers.filter(({ cover }) => Boolean(cover) !== this.#isCover);
    const all = new Map<string, Prototype & Exhibit>();
    const add = (prototype: Prototype, key: Parameters<typeof portraits.get>[0]): void => {
      const picture = portraits.get(key) ?? portrait(() => prototype.look());
      portraits.set(key, picture);
      all.set(prototype.name, { ...prototype, picture });
    };
    for (const each of offered.filter(({ isCover }) => isCover === this.#isCover))
      add({ ...each, name: freeName(each.name, others) }, each);
    for (const layer of layers.filter((each) => !others.includes(each)))
      add(
        { ...(all.get(layer.name) ?? prototypeOf(layer, this.#isCover)), look: () => layer },
        layer.proto.positions,
      );
    this.gallery.show([...all.values()], chosen);
  }

  #modelControls(): HTMLElement {
    const [height, sway] = [
      new Signal<number | undefined>(undefined),
      new Signal<number | undefined>(undefined),
    ];
    const notes = element("p", { className: "hint", role: "status" });
    const load = (file: File): void => {
      this.#host.tasks.run(`Reading ${file.name}`, async (signal) => {
        checkFields(made);
        const heard: Note[] = [];
        const onNote = (note: Note): void => void heard.push(note);
        const model = await readModel(file, {
          height: height.value,
          maxTriangles: MOST_TRIANGLES,
          signal,
          onNote,
        });
        const name = freeName(model.name, [...offered, ...(this.#host.editing.outline?.layers ?? [])]);
        offered.push(
          prototypeOf({ ...model, name, wind: sway.value, castShadow: !this.#isCover }, this.#isCover),
        );
        notes.textContent = heard.map((note) => wording(note, {}, file.name)).join(" ");
        this.list(name);
      });
    };
    const made = fold(
      "Your own model",
      optionalNumber("Height, m", height, "as in the file", LENGTH),
      optionalNumber("Sway, m", sway, "none", { least: 0, most: 10 }),
      fileButton("Add a GLB model…", ".glb,.gltf", load),
      notes,
    );
    return made;
  }
}
