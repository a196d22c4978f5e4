/** A camera over a place on the planet, with north up. It is exact from orbit down to a metre. */
import { MathUtils, PerspectiveCamera, Ray, Sphere, Vector3, type Vector2 } from "three";
import { directionOf, placeOf, RADIUS, type Viewpoint } from "./viewpoint.js";

/** Degrees, from the top of the view to its bottom. */
const FIELD = 35;
/** Edges, in metres: the one that shows the whole planet, and the greatest. */
const WHOLE = 1.7 * RADIUS;
const FARTHEST = 6 * RADIUS;
/** Degrees from straight down. */
const MOST_TILT = 70;
/** Seconds in which a zoom covers 63% of what is left. */
const GLIDE = 0.09;

export class Orbit {
  readonly camera = new PerspectiveCamera(FIELD);
  /** It starts over mountains of the default world. */
  readonly place: Viewpoint = { lon: 39.97, lat: 20, edge: WHOLE };
  /** Degrees from straight down, near the ground. From orbit the view is always straight down. */
  tilt = 45;
  #wantedEdge = WHOLE;
  /** The sphere through the ground at the view's centre. */
  readonly #ground = new Sphere(new Vector3(), 1);
  /** The direction of the ground that stays where it is in the view while that closes in. */
  #towards: Vector3 | undefined;

  /** Moves to a viewpoint without gliding. */
  goTo({ lon, lat, edge }: Viewpoint): void {
    this.place.lon = MathUtils.euclideanModulo(lon + 180, 360) - 180;
    this.place.lat = MathUtils.clamp(lat, -90, 90);
    this.#wantedEdge *= edge / this.place.edge;
    this.place.edge = edge;
  }

  /** Drags the ground by shares of the view's height, rightwards and downwards. */
  pan({ x, y }: Vector2): void {
    const { lon, lat, edge } = this.place;
    const degrees = MathUtils.radToDeg(Math.min(edge, WHOLE) / RADIUS);
    // Near a pole, a drag across the view turns it by no more than a few radians.
    const parallel = Math.max(Math.cos(MathUtils.degToRad(lat)), Math.min(edge / RADIUS / 2, 1));
    this.goTo({ lon: lon - (x * degrees) / parallel, lat: lat + y * degrees, edge });
  }

  /** Tilts the camera for a downward drag, given as a share of the view's height. */
  lean(down: number): void {
    this.tiltTo(this.tilt - 120 * down);
  }

  tiltTo(degrees: number): void {
    this.tilt = MathUtils.clamp(degrees, 0, MOST_TILT);
  }

  /** Inwards, it makes for the ground at a place in the view, if that is given. */
  zoom(factor: number, at?: Vector2): void {
    this.#wantedEdge *= factor;
    this.#towards = at && this.rayThrough(at).intersectSphere(this.#ground, new Vector3())?.normalize();
  }

  /** Glides towards the zoom that was asked for, and says whether it has farther to go. */
  step(seconds: number, leastEdge: number): boolean {
    const wanted = (this.#wantedEdge = MathUtils.clamp(this.#wantedEdge, leastEdge, FARTHEST));
    const left =
      Math.log(MathUtils.clamp(this.place.edge, leastEdge, FARTHEST) / wanted) * Math.exp(-seconds / GLIDE);
    const moving = Math.abs(left) > 0.005;
    const edge = moving ? wanted * Math.exp(left) : wanted;
    if (this.#towards && edge < this.place.edge)
      Object.assign(
        this.place,
        placeOf(directionOf(this.place).lerp(this.#towards, 1 - edge / this.place.edge)),
      );
    this.place.edge = edge;
    return moving;
  }

  /** Puts the camera where it looks at ground that is so far from the planet's centre. */
  aim(groundRadius: number, aspect: number): void {
    const { camera, place } = this;
    const [up, north] = [directionOf(place), directionOf({ lon: place.lon, lat: place.lat + 90 })];
    const distance = place.edge / RADIUS / (2 * Math.tan(MathUtils.degToRad(FIELD / 2)));
    const tilt = MathUtils.degToRad(this.tilt) * (1 - MathUtils.smoothstep(place.edge / WHOLE, 0.05, 0.9));
    const back = up.clone().multiplyScalar(Math.cos(tilt)).addScaledVector(north, -Math.sin(tilt));
    this.#ground.radius = groundRadius;
    const target = up.multiplyScalar(groundRadius);
    camera.position.copy(target).addScaledVector(back, distance);
    camera.up.copy(north);
    camera.lookAt(target);
    // An upright view keeps the planet's width in sight.
    const zoom = Math.min(aspect, 1);
    Object.assign(camera, {
      aspect,
      zoom,
      near: distance / 20,
      far: Math.min(2000 * distance, distance + 3),
    });
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  /** Through a place in the view: from -1 to 1 across it and upwards. */
  rayThrough({ x, y }: Vector2): Ray {
    const { position, projectionMatrixInverse, matrixWorld } = this.camera;
    const direction = new Vector3(x, y, 0)
      .applyMatrix4(projectionMatrixInverse)
      .transformDirection(matrixWorld);
    return new Ray(position.clone(), direction);
  }
}
