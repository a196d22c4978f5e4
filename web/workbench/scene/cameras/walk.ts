/** Goes on foot: the eye is a person's height above the ground, and trunks, holes and the terrain's edge are in the way. */
import { Vector2, Vector3 } from "three";
import type { CameraMode } from "./mode.js";
import type { Rig } from "./rig.js";

/** Radians for a drag of the view's height. */
const TURN = 1.6;
/** Metres a second: a jog. */
const SPEED = 4;
/** Metres for a drag of the view's height, and for a zoom by e. */
const STRIDE = 12;
/** Radians. A walker looks a little down. */
const FIRST_PITCH = -0.05;
/** The longest step that is taken without looking, in metres. */
const PACE = 0.4;

/** Slides along whatever is in the way. One who is stuck may go anywhere. */
function go(rig: Rig, right: number, ahead: number): void {
  const way = new Vector3(Math.sin(rig.bearing), 0, -Math.cos(rig.bearing)).multiplyScalar(ahead);
  const steps = Math.ceil(way.addScaledVector(rig.right, right).length() / PACE);
  const { position } = rig;
  way.divideScalar(steps);
  for (let step = 0; step < steps; step++) {
    const tries = [0, 1, -1].map((turn) =>
      way.clone().applyAxisAngle(rig.camera.up, turn).multiplyScalar(Math.cos(turn)).add(position),
    );
    position.copy(
      tries.find((place) => rig.canStand(place)) ??
        (rig.canStand(position) ? position : (tries[0] as Vector3)),
    );
  }
}

export const walk: CameraMode = {
  name: "Walk",
  key: "K",
  isOnFoot: true,
  enter(rig) {
    const range = rig.rangeThrough(new Vector2());
    rig.land(
      rig.position.clone().addScaledVector(rig.forward, rig.altitude > 4 * rig.clearance ? (range ?? 0) : 0),
    );
    rig.pitch = FIRST_PITCH;
  },
  turn(rig, by) {
    rig.turn(TURN * by.x, -TURN * by.y);
  },
  pan(rig, by) {
    go(rig, -STRIDE * by.x, STRIDE * by.y);
  },
  zoom(rig, factor) {
    go(rig, 0, -STRIDE * Math.log(factor));
  },
  move(rig, by) {
    go(rig, SPEED * by.x, SPEED * by.z);
  },
  focus: (rig) => rig.position,
};
