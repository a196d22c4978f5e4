/** The camera's pose, which all the modes share. */
import { instanceTouching } from "terrane";
import { MathUtils, PerspectiveCamera, Vector3, type Vector2 } from "three";
import { isEditable, type GroundQuery, type Terrain } from "../terrain/terrain.js";

/** Degrees from the top of the view to its bottom. */
const [FIELD_OF_VIEW, WALKERS_VIEW] = [40, 55];
const STEEPEST_PITCH = Math.PI / 2;
/** The least height above the ground, as a share of the terrain's span; it is at most a person's. */
const CLEARANCE = 1 / 1000;
const EYE_HEIGHT = 1.8;
/** Metres that a walker keeps from trunks, and from a wall. */
const ELBOW_ROOM = 0.4;
/** Metres above the highest ground that instances are taken to reach. */
const TREETOPS = 150;
/** The camera's greatest distance from its target, in spans of the terrain. */
const FARTHEST = 12;
const HOME_BEARING = -0.6;
/** A block of land is seen whole and from above; a coast from nearer and lower, with its horizon. Distances are spans. */
const HOMES = { land: { pitch: -0.6, distance: 1.55 }, coast: { pitch: -0.235, distance: 0.87 } };
/** A narrower view stands farther back. */
const HOME_ASPECT = 1.55;

export class Rig {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly position = this.camera.position;
  /** Radians clockwise from north, and above the horizon. */
  bearing = 0;
  pitch = 0;
  /** Metres to the target. */
  distance = 1;
  #terrain: Terrain | undefined;
  #span = 1;
  /** The y of the sea that is drawn. */
  sea: number | null = null;
  isOnFoot = false;

  get forward(): Vector3 {
    const level = Math.cos(this.pitch);
    return new Vector3(level * Math.sin(this.bearing), Math.sin(this.pitch), -level * Math.cos(this.bearing));
  }

  get right(): Vector3 {
    return new Vector3(Math.cos(this.bearing), 0, Math.sin(this.bearing));
  }

  get target(): Vector3 {
    return this.forward.multiplyScalar(this.distance).add(this.position);
  }

  get clearance(): number {
    return this.isOnFoot ? EYE_HEIGHT : Math.min(CLEARANCE * this.#span, EYE_HEIGHT);
  }

  /** Metres above the ground or the sea. */
  get altitude(): number {
    return this.position.y - this.#floorAt(this.position.x, this.position.z);
  }

  /** A length for speeds to follow, which does not vanish near the ground. */
  get pace(): number {
    return Math.max(this.altitude, this.#span / 100);
  }

  follow(terrain: Terrain): void {
    const size = terrain.home.getSize(new Vector3());
    this.#terrain = terrain;
    this.#span = Math.max(size.x, size.y, size.z);
  }

  /** Shows the terrain's home. */
  goHome(aspect: number): void {
    if (!this.#terrain) return;
    const { home } = this.#terrain;
    const center = home.getCenter(new Vector3());
    const { pitch, distance } = this.sea === null ? HOMES.land : HOMES.coast;
    center.y = this.sea ?? home.min.y;
    [this.bearing, this.pitch] = [HOME_BEARING, pitch];
    this.lookAt(center, this.#span * distance * Math.max(HOME_ASPECT / aspect, 1));
  }

  /** Puts the target at a point, without turning. */
  lookAt(target: Vector3, distance = this.distance): void {
    this.distance = this.limitDistance(distance);
    this.position.copy(target).addScaledVector(this.forward, -this.distance);
  }

  limitDistance(distance: number): number {
    return MathUtils.clamp(distance, 2 * this.clearance, FARTHEST * this.#span);
  }

  turn(bearing: number, pitch: number): void {
    this.bearing += bearing;
    this.pitch = MathUtils.clamp(this.pitch + pitch, -STEEPEST_PITCH, STEEPEST_PITCH);
  }

  /** @param point From -1 to 1 across the view, and upwards. */
  directionThrough(point: Vector2): Vector3 {
    // Not by unprojecting, which loses the direction's digits far from the origin.
    const reach = Math.tan((this.camera.fov / 2) * MathUtils.DEG2RAD);
    const up = this.right.cross(this.forward);
    return this.forward
      .addScaledVector(this.right, point.x * reach * this.camera.aspect)
      .addScaledVector(up, point.y * reach)
      .normalize();
  }

  groundThrough(point: Vector2): ReturnType<GroundQuery["raycast"]> {
    return (
      this.#terrain?.ground.raycast(this.position.toArray(), this.directionThrough(point).toArray()) ?? null
    );
  }

  /** Metres to the ground or the sea that is seen at a point of the view. */
  rangeThrough(point: Vector2): number | undefined {
    const toSea = this.sea === null ? -1 : (this.sea - this.position.y) / this.directionThrough(point).y;
    const range = Math.min(this.groundThrough(point)?.distance ?? Infinity, toSea > 0 ? toSea : Infinity);
    return range < FARTHEST * this.#span ? range : undefined;
  }

  #floorAt(x: number, z: number): number {
    const ground = this.#terrain?.ground.heightAt(x, z) ?? this.#terrain?.bounds.min.y ?? 0;
    return Math.max(ground, this.sea ?? -Infinity);
  }

  /** Whether there is ground at a place's x and z, and no trunk or boulder. */
  canStand({ x, z }: Vector3): boolean {
    const terrain = this.#terrain;
    const y = terrain?.ground.heightAt(x, z) ?? null;
    if (y === null || !isEditable(terrain)) return y !== null;
    const local = terrain.toLocal({ x, z });
    return !instanceTouching(terrain.content, [local.x, y + EYE_HEIGHT / 2, local.z], ELBOW_ROOM);
  }

  /** Puts the eye over the terrain, as near to a place as one can stand. */
  land(place: Vector3): void {
    const start = this.#terrain?.bounds.clampPoint(place, new Vector3()) ?? place;
    const spiral = Array.from({ length: 16 }, (_, i) =>
      new Vector3().setFromCylindricalCoords(i / 2, 2.4 * i, 0).add(start),
    );
    this.position.copy(spiral.find((each) => this.canStand(each)) ?? start);
  }

  /** Lifts the eye clear of the ground under it and round it, and says whether it had to. */
  rise(): boolean {
    const [{ x, y, z }, reach] = [this.position, this.isOnFoot ? ELBOW_ROOM : this.clearance];
    const floors = [-reach, 0, reach].flatMap((dx) =>
      [-reach, 0, reach].map((dz) => this.#floorAt(x + dx, z + dz)),
    );
    this.position.y = Math.max(y, Math.max(...floors) + reach);
    return this.position.y > y;
  }

  /** Makes the camera ready to draw with. */
  apply(aspect: number): void {
    const { camera, position } = this;
    const terrain = this.#terrain;
    if (this.isOnFoot) position.y = this.#floorAt(position.x, position.z) + EYE_HEIGHT;
    this.rise();
    const headroom = isEditable(terrain) && terrain.outline.layers.length > 0 ? TREETOPS : 0;
    const toGround = terrain?.bounds.distanceToPoint(position) ?? 0;
    camera.fov = this.isOnFoot ? WALKERS_VIEW : FIELD_OF_VIEW;
    camera.aspect = aspect;
    camera.near = Math.max(
      this.isOnFoot ? ELBOW_ROOM / 2 : 0.4 * this.clearance,
      0.01 * this.altitude,
      0.3 * (toGround - headroom),
    );
    camera.far = toGround + 2 * FARTHEST * this.#span;
    camera.rotation.set(this.pitch, -this.bearing, 0, "YXZ");
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }
}
