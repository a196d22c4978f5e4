/** A short flight from the camera's pose to another, so that the user sees where they are taken. */
import { MathUtils, type Vector3 } from "three";
import type { Rig } from "./rig.js";

const SECONDS = 0.6;

export interface Pose {
  target: Vector3;
  distance: number;
  pitch: number;
  bearing: number;
}

export class Glide {
  readonly #rig: Rig;
  readonly #from: Pose;
  readonly #to: Pose;
  #elapsed = matchMedia("(prefers-reduced-motion)").matches ? SECONDS : 0;

  /** @param to What is left out stays as it is. */
  constructor(rig: Rig, to: Partial<Pose>) {
    const { target, distance, pitch, bearing } = (this.#rig = rig);
    this.#to = { target, distance, pitch, bearing, ...to };
    // It turns the shorter way.
    const turn = MathUtils.euclideanModulo(this.#to.bearing - bearing + Math.PI, 2 * Math.PI) - Math.PI;
    this.#from = { target, distance, pitch, bearing: this.#to.bearing - turn };
  }

  /** Says whether it has further to go. */
  step(seconds: number): boolean {
    const [from, to] = [this.#from, this.#to];
    const share = MathUtils.smoothstep((this.#elapsed += seconds), 0, SECONDS);
    this.#rig.pitch = MathUtils.lerp(from.pitch, to.pitch, share);
    this.#rig.bearing = MathUtils.lerp(from.bearing, to.bearing, share);
    this.#rig.lookAt(
      from.target.clone().lerp(to.target, share),
      MathUtils.lerp(from.distance, to.distance, share),
    );
    return share < 1;
  }
}
