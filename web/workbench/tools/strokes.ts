/** Turns the mouse, a pen, one finger or the Enter key into the chosen tool's strokes. */
import { Vector2 } from "three";
import type { Navigation } from "../scene/cameras/navigation.js";
import type { Press } from "../ui/camera-input.js";
import { checkFields, leaveField } from "../ui/fields.js";
import { Signal, watchAll, type ReadonlySignal } from "../ui/signal.js";
import type { Contact, Stroke, ToolHost } from "./tool.js";

/** Milliseconds for which a pointer must be still to rest, and between two rests. */
const [REST_DELAY, REST_PERIOD] = [250, 60];
/** Pixels. A finger that has come no farther when a second one lands was the start of a gesture, not a stroke. */
const GESTURE_SLOP = 24;
const ERASER_BUTTON = 5;
/** Stands for a pointer's id in a stroke that the Enter key makes. */
const KEYBOARD = -2;
const CENTER = new Vector2();

type Grip = Pick<Contact, "pressure" | "inverted" | "shifted">;

const HOVER: Grip = { pressure: 1, inverted: false, shifted: false };

interface StrokeHost extends Pick<ToolHost, "opened" | "tasks" | "terrain" | "toolbox" | "report"> {
  readonly canvas: HTMLCanvasElement;
  readonly navigation: Navigation;
  readonly frames: ReadonlySignal<number>;
  /** The name of the terrain that is being opened. */
  readonly opening: ReadonlySignal<string | undefined>;
}

interface Held {
  id: number;
  stroke: Stroke;
  grip: Grip;
  last: Contact;
  /** Where a finger landed, in pixels, until it has gone beyond the slop. */
  landing?: Vector2;
  restTimer?: number;
}

function gripOf(event: PointerEvent | KeyboardEvent): Grip {
  const pen = event instanceof PointerEvent && event.pointerType === "pen" ? event : undefined;
  return {
    pressure: pen?.pressure ?? 1,
    inverted: event.ctrlKey || event.metaKey || pen?.button === ERASER_BUTTON,
    shifted: event.shiftKey,
  };
}

export class Strokes {
  /** Where the ring is, if the tool has one and points at the ground. */
  readonly contact = new Signal<Contact | undefined>(undefined);
  /** Whether a pointer is down for a stroke. */
  readonly active = new Signal(false);
  readonly #host: StrokeHost;
  /** The strokes that are at work or wait for their turn. */
  readonly #unfinished = new Set<Stroke>();
  #held: Held | undefined;
  /** A finger is nowhere once it has lifted. */
  #hovers = true;

  constructor(host: StrokeHost) {
    const { canvas, navigation, opening } = (this.#host = host);
    navigation.input.claims = (event) => this.#claims(event);
    this.#listenToPointers(canvas);
    this.#listenToKeys(canvas);
    watchAll([navigation.input.pointer, host.toolbox.chosen], this.hover);
    opening.watch((name) => {
      if (name !== undefined) this.end();
    });
    host.opened.watch(() => {
      this.#unfinished.clear();
    });
  }

  #claims({ button, altKey }: Press): boolean {
    const isPrimary = button === 0 || button === ERASER_BUTTON;
    return isPrimary && !altKey && this.#host.toolbox.chosen.value?.press !== undefined;
  }

  #listenToPointers(canvas: HTMLCanvasElement): void {
    const { navigation } = this.#host;
    canvas.addEventListener("pointerdown", (event) => {
      const isFinger = event.pointerType === "touch";
      this.#hovers = !isFinger;
      if (isFinger && !event.isPrimary) this.#yieldToGesture();
      // A pen outranks the palm that has landed before it.
      if (event.pointerType === "pen" && this.#held?.landing) this.cancel();
      if (this.#held || !event.isPrimary || !this.#claims(event)) return;
      const held = this.#begin(event.pointerId, navigation.input.inView(event), gripOf(event));
      if (held && isFinger) held.landing = new Vector2(event.x, event.y);
    });
    canvas.addEventListener("pointermove", (event) => {
      const held = this.#held;
      this.#hovers = event.pointerType !== "touch";
      if (held?.id !== event.pointerId) return;
      if (held.landing && held.landing.distanceTo(event) > GESTURE_SLOP) held.landing = undefined;
      // A pen reports faster than frames are drawn. Only secure pages are told of that.
      const between = isSecureContext ? event.getCoalescedEvents() : [];
      for (const each of between.length > 0 ? between : [event]) {
        held.grip.pressure = gripOf(each).pressure;
        this.#moveTo(navigation.input.inView(each));
      }
    });
    // A dialog that opens in mid-stroke takes the release from the canvas.
    addEventListener("pointerup", ({ pointerId }) => {
      if (pointerId === this.#held?.id) this.end();
    });
    canvas.addEventListener("pointercancel", ({ pointerId }) => {
      if (pointerId === this.#held?.id) this.cancel();
    });
  }

  #yieldToGesture(): void {
    if (this.#held?.landing) this.cancel();
    else if (!this.#host.navigation.input.penIsDown) this.end();
  }

  #listenToKeys(canvas: HTMLCanvasElement): void {
    const { navigation, frames } = this.#host;
    canvas.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.repeat && !this.#held)
        this.#begin(KEYBOARD, navigation.input.pointer.value ?? CENTER, gripOf(event));
    });
    addEventListener("keydown", ({ key }) => {
      if (key === "Escape") this.cancel();
    });
    addEventListener("keyup", ({ key }) => {
      if (key === "Enter" && this.#held?.id === KEYBOARD) this.end();
    });
    addEventListener("blur", () => {
      this.end();
    });
    const eye = navigation.rig.position.clone();
    frames.watch(() => {
      // The camera carries the brush along. Ground that rises under a pointer at rest must not.
      if (this.#held && !eye.equals(navigation.rig.position))
        this.#moveTo(navigation.input.pointer.value ?? CENTER);
      eye.copy(navigation.rig.position);
    });
  }

  #contactAt(place: Vector2, grip: Grip): Contact | undefined {
    const { navigation, toolbox, terrain } = this.#host;
    const { position } = navigation.rig;
    const direction = navigation.rig.directionThrough(place);
    const ground = toolbox.chosen.value?.ground?.() ?? terrain?.ground;
    const hit = ground?.raycast(position.toArray(), direction.toArray())?.point;
    if (hit) return { x: hit[0], y: hit[1], z: hit[2], ...grip };
    // A stroke runs on over the edge and over holes, level with where it left the ground.
    const range = this.#held ? (this.#held.last.y - position.y) / direction.y : 0;
    if (!terrain || !(range > 0)) return undefined;
    const point = direction.multiplyScalar(range).add(position);
    const reach = toolbox.chosen.value?.ring?.().radius ?? 0;
    const { x, y, z } = point;
    return terrain.bounds.distanceToPoint(point) <= 2 * reach ? { x, y, z, ...grip } : undefined;
  }

  /** Finds the ground under the pointer again. From the keyboard, the centre of the view stands in for it. */
  readonly hover = (): void => {
    if (this.#held) return;
    const { navigation, toolbox, canvas } = this.#host;
    const place = navigation.input.pointer.value ?? (canvas.matches(":focus-visible") ? CENTER : undefined);
    const shown = place && this.#hovers && toolbox.chosen.value?.ring !== undefined;
    this.contact.value = shown ? this.#contactAt(place, HOVER) : undefined;
  };

  #begin(id: number, place: Vector2, grip: Grip): Held | undefined {
    const { toolbox, tasks, opening } = this.#host;
    leaveField();
    const [tool, at] = [toolbox.chosen.value, this.#contactAt(place, grip)];
    if (!tool?.press || !at || opening.value !== undefined) return undefined;
    this.#guarded(() => {
      checkFields(tool.options);
      const stroke = tool.press?.(at);
      if (!stroke) return;
      this.#held = { id, stroke, grip, last: at };
      this.#unfinished.add(stroke);
      tasks.queue(tool.name, () =>
        stroke.run().finally(() => {
          this.#unfinished.delete(stroke);
          if (this.#held?.stroke === stroke) this.#release();
        }),
      );
    });
    this.contact.value = at;
    this.active.value = this.#held !== undefined;
    this.#restAfter(REST_DELAY);
    return this.#held;
  }

  #moveTo(place: Vector2): void {
    const held = this.#held;
    const at = held && this.#contactAt(place, held.grip);
    if (!at) return;
    this.contact.value = held.last = at;
    held.stroke.move(at);
    this.#restAfter(REST_DELAY);
  }

  #restAfter(delay: number): void {
    const held = this.#held;
    if (!held?.stroke.rest) return;
    clearTimeout(held.restTimer);
    held.restTimer = window.setTimeout(() => {
      held.stroke.rest?.(held.last);
      this.#restAfter(REST_PERIOD);
    }, delay);
  }

  end(): void {
    const stroke = this.#release();
    this.#guarded(() => stroke?.end());
  }

  /** Takes back the stroke in hand, or else all that have yet to become steps. */
  cancel(): void {
    const held = this.#release();
    for (const stroke of held ? [held] : this.#unfinished) stroke.cancel();
  }

  #release(): Stroke | undefined {
    const held = this.#held;
    clearTimeout(held?.restTimer);
    this.#held = undefined;
    this.active.value = false;
    this.hover();
    return held?.stroke;
  }

  #guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#host.report(`${this.#host.toolbox.chosen.value?.name ?? "The tool"} failed`, error);
    }
  }
}
