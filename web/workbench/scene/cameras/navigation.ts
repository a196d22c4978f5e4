/** Steers the terrain's camera, in the mode that is chosen. */
import { Vector2, Vector3 } from "three";
import { CameraInput, type Steering } from "../../ui/camera-input.js";
import { Signal } from "../../ui/signal.js";
import { fly } from "./fly.js";
import { Glide, type Pose } from "./glide.js";
import type { CameraMode } from "./mode.js";
import { orbit } from "./orbit.js";
import { Rig } from "./rig.js";
import { walk } from "./walk.js";

export const CAMERA_MODES = [orbit, fly, walk];

export class Navigation implements Steering {
  readonly mainDrag = "turn";
  readonly keyZoom = 0.8;
  readonly wheelSpeed = 1;
  readonly rig = new Rig();
  readonly mode = new Signal<CameraMode>(orbit);
  readonly input: CameraInput;
  readonly #onMove: () => void;
  #glide: Glide | undefined;

  constructor(canvas: HTMLCanvasElement, onMove: () => void) {
    this.#onMove = onMove;
    this.mode.watch((mode) => {
      this.interrupt();
      this.rig.isOnFoot = mode.isOnFoot ?? false;
      mode.enter?.(this.rig);
    });
    this.input = new CameraInput(canvas, this, onMove);
  }

  turn(by: Vector2): void {
    this.mode.value.turn(this.rig, by);
  }

  pan(by: Vector2): void {
    this.mode.value.pan(this.rig, by);
  }

  zoom(factor: number, at = new Vector2()): void {
    this.mode.value.zoom(this.rig, factor, at);
  }

  move(by: Vector3): void {
    this.mode.value.move(this.rig, by);
  }

  doubleClick(at: Vector2): void {
    const hit = this.rig.groundThrough(at);
    if (hit && this.rig.isOnFoot) this.rig.land(new Vector3(...hit.point));
    else if (hit) this.rig.lookAt(new Vector3(...hit.point), hit.distance / 2);
  }

  interrupt(): void {
    this.#glide = undefined;
  }

  /** For a move that cannot be made on foot. */
  takeOff(): void {
    if (this.rig.isOnFoot) this.mode.value = orbit;
  }

  /** Turns round the ground in the middle of the view until north is ahead. A walker turns on the spot. */
  faceNorth(): void {
    if (this.rig.isOnFoot) this.rig.bearing = 0;
    else this.#swing(this.rig.pitch);
    this.#onMove();
  }

  lookDown(): void {
    this.#swing(-Math.PI / 2);
  }

  #swing(pitch: number): void {
    orbit.enter?.(this.rig);
    this.glideTo({ bearing: 0, pitch });
  }

  /** Any gesture takes over. */
  glideTo(pose: Partial<Pose>): void {
    this.takeOff();
    this.#glide = new Glide(this.rig, pose);
    this.#onMove();
  }

  /** Moves along a glide, or by the keys that are held, and says whether there is more to come. */
  step(seconds: number): boolean {
    if (this.#glide?.step(seconds) === false) this.#glide = undefined;
    return this.input.step(seconds) || this.#glide !== undefined;
  }
}
