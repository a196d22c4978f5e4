/** What the palette lists, and what a pointer on the ground is handed to. */
import type { Object3D } from "three";
import type { Labels } from "../files/wording.js";
import type { Tasks } from "../jobs/tasks.js";
import type { Display } from "../scene/display.js";
import type { Ring } from "../scene/marks.js";
import type { Terrain, TerrainEditor } from "../scene/terrain/terrain.js";
import type { ReadonlySignal } from "../ui/signal.js";
import type { BrushSize } from "./brush-size.js";
import type { Editing } from "./editing.js";

/** A place on the ground in world metres, and how it is touched. */
export interface Contact {
  x: number;
  y: number;
  z: number;
  /** From 0 to 1 for a pen, and 1 for anything else. */
  pressure: number;
  /** Ctrl or ⌘ is held, or the pen is upside down. */
  inverted: boolean;
  shifted: boolean;
}

/** From a press to its release, with the settings that the tool had at the press. */
export interface Stroke {
  move(to: Contact): void;
  /** Called at a steady rate while the pointer is held still. */
  rest?(at: Contact): void;
  end(): void;
  /** May come after `end`, for as long as the stroke is at work. */
  cancel(): void;
  /** Edits the terrain, in its turn, which may come after any of the above. Settles once it is a step or taken back. */
  run(): Promise<void>;
}

/** What the keyboard turns up and down. */
export type Dial = "radius" | "strength" | "rotation";

export interface Tool {
  name: string;
  /** Its heading in the palette. */
  group: string;
  /** Its shortcut. Tools that share one take turns. */
  key?: string;
  /** The data of an SVG path, which is stroked in a box of 24 by 24. */
  icon: string;
  /** A sentence or two on how it is used. */
  hint: string;
  options: HTMLElement;
  /** The names that errors give to its controls. */
  labels?: Labels;
  /** Default: any asset or world. */
  suits?(terrain: Terrain): boolean;
  /** Whether the palette leaves it out just now, as another has its place. */
  isHidden?(): boolean;
  enter?(): void;
  leave?(): void;
  ring?(): Ring;
  adjust?(dial: Dial, steps: number): void;
  /** What the Delete key does. */
  remove?: () => void;
  /** What the pointer's ray is cast on. Default: the terrain's ground. */
  ground?(): Terrain["ground"] | undefined;
  /** Makes a stroke, and changes nothing yet. A tool that lacks this leaves the pointer to the camera. */
  press?(at: Contact): Stroke | undefined;
}

/** All that a tool may use of the page. */
export interface ToolHost {
  readonly editing: Editing;
  readonly brushSize: BrushSize;
  readonly tasks: Tasks;
  readonly display: Display;
  readonly scene: { add(object: Object3D): void };
  readonly terrain: Terrain | undefined;
  /** It changes when another terrain is opened. */
  readonly opened: ReadonlySignal<unknown>;
  readonly toolbox: { readonly chosen: ReadonlySignal<Tool | undefined> };
  /** `active` is whether a pointer is down for a stroke, and `contact` is where its ring is. */
  readonly strokes: {
    readonly active: ReadonlySignal<boolean>;
    readonly contact: ReadonlySignal<Contact | undefined>;
  };
  readonly redraw: () => void;
  /** In its turn, makes one step of the history, or else says why not and changes nothing. */
  change(label: string, work: (editor: TerrainEditor) => void): void;
  /** Shows why something could not be done. */
  report(title: string, error: unknown): void;
  /**
   * Says that something that was asked for has made no step.
   * @param why A sentence on the likely cause.
   */
  sayUnchanged(label: string, why?: string): void;
}

export type ToolMaker = (host: ToolHost) => Tool;
