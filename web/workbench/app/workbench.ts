/** Joins the open terrain, the camera and the scene. Panels are given this, and tools the part of it that is a `ToolHost`. */
import { TerraneError } from "terrane";
import { Navigation } from "../scene/cameras/navigation.js";
import { BrushSize } from "../tools/brush-size.js";
import { Editing, LAYOUT, touches } from "../tools/editing.js";
import { Strokes } from "../tools/strokes.js";
import { Toolbox } from "../tools/toolbox.js";
import { Display } from "../scene/display.js";
import { wording } from "../files/wording.js";
import { Opener, type Opened } from "./opener.js";
import { placeRing } from "../scene/marks.js";
import { quality } from "../scene/quality.js";
import { TerrainScene } from "../scene/terrain-scene.js";
import { Arrivals } from "../scene/arrivals.js";
import { Viewport } from "../scene/viewport.js";
import { Signal, watchAll } from "../ui/signal.js";
import { Tasks } from "../jobs/tasks.js";
import type { Change, Terrain, TerrainEditor } from "../scene/terrain/terrain.js";
import { Shortcuts } from "../ui/shortcuts.js";
import { outdateBiomes } from "../scene/views/biomes.js";
import type { ToolHost } from "../tools/tool.js";

/** Milliseconds. While tiles arrive, they are drawn and surveyed in batches, lest that starve their loading. */
const BATCH_DELAY = 400;

/** Seconds in which the wind dies down. */
const LULL = 2;

/** Something that the user should know, and that is no failure. */
export interface Remark {
  text: string;
  action?: { label: string; run: () => void };
  /** Whether the next edit outdates it. */
  isPassing?: boolean;
}

export class Workbench implements ToolHost {
  readonly opener = new Opener();
  readonly opened = this.opener.opened;
  readonly opening = this.opener.busy;
  readonly display = new Display();
  readonly scene = new TerrainScene(this.display);
  readonly shortcuts = new Shortcuts();
  readonly editing = new Editing(this.opener.opened);
  readonly brushSize = new BrushSize(this.editing);
  readonly toolbox: Toolbox = new Toolbox(this);
  readonly tasks = new Tasks(this.report.bind(this));
  readonly strokes: Strokes;
  readonly navigation: Navigation;
  /** The number of frames that have been drawn. */
  readonly frames = new Signal(0);
  readonly remark = new Signal<Remark | undefined>(undefined);
  readonly canvas: HTMLCanvasElement;
  readonly #viewport: Viewport;
  readonly #arrivals: Arrivals;
  /** When the camera was last moved on foot, by the page's clock. */
  #walkedAt = -Infinity;
  #batchTimer: number | undefined;
  #heightsChanged = false;
  #drawing = false;

  constructor(canvas: HTMLCanvasElement) {
    const { display, opener } = this;
    this.canvas = canvas;
    this.#viewport = new Viewport(canvas, (seconds) => {
      this.#draw(seconds);
    });
    this.#arrivals = new Arrivals(this.#viewport.renderer, this.redraw, (error) => {
      this.report("A texture could not be shown", error);
    });
    this.navigation = new Navigation(canvas, this.#moved);
    let hadTextures = quality.value.textures;
    quality.watch(({ textures }) => {
      if (textures && !hadTextures) this.scene.redress();
      hadTextures = textures;
    });
    opener.opened.watch((opened) => {
      if (opened) this.#show(opened);
    });
    this.strokes = new Strokes(this);
    this.#followEdits();
    // Its result would be for a terrain that is on its way out.
    opener.busy.watch((name) => {
      if (name !== undefined) this.tasks.cancel();
    });
    const settings = [
      quality,
      display.view,
      display.pixelError,
      display.sunBearing,
      display.sunElevation,
      display.haze,
      display.seaLevel,
    ];
    watchAll([...settings, this.navigation.mode], this.redraw);
    watchAll([opener.busy, this.tasks.busy, this.strokes.active, this.#arrivals.busy, this.frames], () => {
      this.#sayIfBusy();
    });
    canvas.addEventListener("webglcontextrestored", () => {
      this.scene.invalidate("textures");
      this.redraw();
    });
  }

  get terrain(): Terrain | undefined {
    return this.opener.opened.value?.terrain;
  }

  get #aspect(): number {
    return Math.max(this.canvas.clientWidth, 1) / Math.max(this.canvas.clientHeight, 1);
  }

  readonly redraw = (): void => {
    this.#viewport.redraw();
    this.canvas.ariaBusy = "true";
  };

  readonly #moved = (): void => {
    if (this.navigation.rig.isOnFoot) this.#walkedAt = performance.now();
    this.#viewport.hurry();
    this.redraw();
  };

  change(label: string, work: (editor: TerrainEditor) => void): void {
    this.tasks.queue(label, () => {
      if (!this.editing.step(label, work)) this.sayUnchanged(label);
    });
  }

  sayUnchanged(label: string, why = ""): void {
    this.remark.value = { text: `"${label}" changed nothing. ${why}`.trim(), isPassing: true };
  }

  goHome(): void {
    this.navigation.takeOff();
    this.navigation.rig.sea = this.display.sea;
    this.navigation.rig.goHome(this.#aspect);
    this.redraw();
  }

  report(title: string, error: unknown): void {
    this.opener.problem.value = {
      title,
      message: wording(error, this.toolbox.chosen.value?.labels),
      code: error instanceof TerraneError ? error.code : undefined,
    };
  }

  #followEdits(): void {
    const { editing, scene } = this;
    editing.edit.watch((edit) => {
      const { terrain } = editing;
      if (!edit || !terrain) return;
      if (touches(edit, ["seaLevel", "base", "height"])) this.display.suitSea(terrain);
      // A world tells of its own meshes and heights.
      if (!editing.asset) {
        this.redraw();
        return;
      }
      if (touches(edit, LAYOUT)) {
        const before = terrain.bounds.clone();
        terrain.measure();
        scene.show(terrain);
        this.navigation.rig.follow(terrain);
        // Stretching or resizing may take the ground out of sight.
        if (terrain.bounds.min.distanceTo(before.min) > before.min.distanceTo(before.max) / 2) this.goHome();
      } else if (touches(edit, ["heights", "holes"])) {
        scene.resurvey(edit.rect);
      }
      if (touches(edit, ["biome"])) outdateBiomes(edit.rect);
      this.redraw();
    });
    editing.revision.watch((revision) => {
      if (revision > 0 && editing.asset) scene.fitRange();
      this.redraw();
    });
    this.tasks.busy.watch((isBusy) => {
      if (isBusy && this.remark.value?.isPassing) this.remark.value = undefined;
    });
    this.strokes.contact.watch(() => {
      if (this.#drawing) return;
      this.#viewport.hurry();
      this.redraw();
    });
  }

  #show({ terrain }: Opened): void {
    this.tasks.clear();
    terrain.onChange = (what) => {
      this.#follow(what);
    };
    this.display.suit(terrain);
    this.scene.show(terrain);
    this.#arrivals.await(terrain.object);
    this.navigation.rig.follow(terrain);
    this.goHome();
  }

  #follow(change: Change): void {
    this.#heightsChanged ||= change === "heights";
    if (change === "heights" && this.editing.world && this.terrain) this.navigation.rig.follow(this.terrain);
    if (change === "edit") this.redraw();
    else if (change !== "settled") this.#batchTimer ??= window.setTimeout(this.#showBatch, BATCH_DELAY);
    else if (this.#batchTimer !== undefined) this.#showBatch();
    this.#sayIfBusy();
  }

  readonly #showBatch = (): void => {
    clearTimeout(this.#batchTimer);
    if (this.#heightsChanged) this.scene.invalidate("heights");
    [this.#batchTimer, this.#heightsChanged] = [undefined, false];
    this.redraw();
  };

  #sayIfBusy(): void {
    const isWorking = this.tasks.busy.value && !this.strokes.active.value;
    const loading =
      isWorking ||
      this.#arrivals.busy.value ||
      this.opener.busy.value !== undefined ||
      this.terrain?.residency().settled === false;
    this.canvas.ariaBusy = String(loading || this.#viewport.pending || this.#batchTimer !== undefined);
  }

  /** The wind blows while one walks, and dies down afterwards, so that a page at rest draws nothing. */
  #blow(seconds: number): void {
    if (!this.navigation.rig.isOnFoot || matchMedia("(prefers-reduced-motion)").matches) return;
    const left = quality.value.breeze - (performance.now() - this.#walkedAt) / 1000;
    this.scene.time += seconds * (left > 0 ? Math.min(left / LULL, 1) : Number(quality.value.breeze === 0));
    if (left > 0) this.redraw();
  }

  #draw(seconds: number): void {
    const { rig, mode } = this.navigation;
    rig.sea = this.display.sea;
    if (this.navigation.step(seconds)) this.#moved();
    this.#blow(seconds);
    rig.apply(this.#aspect);
    this.#drawing = true;
    this.strokes.hover();
    this.#drawing = false;
    placeRing(rig.position, this.strokes.contact.value, this.toolbox.chosen.value?.ring?.());
    this.scene.draw(this.#viewport.renderer, {
      camera: rig.camera,
      focus: mode.value.focus(rig),
      altitude: rig.altitude,
    });
    if (this.terrain) this.#arrivals.await(this.terrain.object);
    this.frames.value++;
  }
}
