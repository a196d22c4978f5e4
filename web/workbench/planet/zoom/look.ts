/** The ground itself, from orbit down to a metre. */
import type { Heightfield } from "terrane";
import { createZoomMap, type BodyColor, type ZoomMap } from "terrane/planet";
import { MathUtils, Mesh, ShaderMaterial, Vector3, type PerspectiveCamera, type WebGLRenderer } from "three";
import { bakeNoise } from "../../scene/noise.js";
import { uniforms as shared } from "../../scene/uniforms.js";
import { lightUniforms } from "../light.js";
import type { Look, LookHost } from "../look.js";
import { CIRCUMFERENCE, directionOf, placeOf, RADIUS, type Viewpoint } from "../viewpoint.js";
import { Disc } from "./disc.js";
import { FRAGMENT, STOPS, VERTEX } from "./ground.js";
import { MAX_MAPS, Stack } from "./stack.js";

/** The zoom's edge over the view's. The finest map must reach across the view, or it shows as a disc in the middle. */
const COVERAGE = 1.25;
/** In edges of the view: the least height of the camera above the ground under it, and the disc's first ring. */
const CLEARANCE = 0.25;
const FIRST_RING = 1 / 40;

function stopsOf(ramp: readonly BodyColor[]): Vector3[] {
  return Array.from({ length: STOPS }, (_, stop) => {
    const place = (stop / (STOPS - 1)) * (ramp.length - 1);
    const [from, to] = [Math.floor(place), Math.ceil(place)].map((i) =>
      new Vector3().fromArray(ramp[i] ?? []),
    );
    return new Vector3().lerpVectors(from as Vector3, to as Vector3, place % 1);
  });
}

export class ZoomLook implements Look {
  readonly name = "Ground";
  readonly leastEdge = 1;
  readonly #host: LookHost;
  readonly #stack = new Stack();
  readonly #own = {
    east: { value: new Vector3() },
    sun: { value: new Vector3() },
    north: { value: new Vector3() },
    /** The camera's position relative to the ground at the view's centre, as all positions in the shaders are. */
    eye: { value: new Vector3() },
    /** The height of that ground, or of the sea over it. */
    datum: { value: 0 },
    relief: { value: 1 },
    firstRing: { value: 1 },
    pixelAngle: { value: 0 },
    land: { value: [new Vector3()] },
    sea: { value: [new Vector3()] },
  };
  #zoom: ZoomMap | undefined;
  #mesh: Mesh<Disc> | undefined;
  #hasGrain = false;

  constructor(host: LookHost) {
    this.#host = host;
    host.world.body.watch(() => {
      this.#zoom?.dispose();
      this.#zoom = undefined;
      this.#stack.forget();
    });
    host.world.palette.watch(({ land, sea }) => {
      this.#own.land.value = stopsOf(land);
      this.#own.sea.value = stopsOf(sea);
    });
    host.viewport.renderer.domElement.addEventListener("webglcontextrestored", () => {
      this.#stack.forget();
      this.#hasGrain = false;
    });
  }

  get #current(): ZoomMap {
    const body = this.#host.world.body.value;
    return (this.#zoom ??= createZoomMap({ body, circumference: CIRCUMFERENCE, maxMaps: MAX_MAPS }));
  }

  #surfaceAt({ lon, lat }: Pick<Viewpoint, "lon" | "lat">): number {
    return Math.max(this.#current.blendedHeightAt(lon, lat), 0);
  }

  /** Higher than the ground, if the camera would otherwise be inside a hill. */
  groundRadius(place: Viewpoint): number {
    const { orbit } = this.#host;
    this.#current.update({ ...place, edge: COVERAGE * place.edge });
    const radius = 1 + (this.#own.datum.value = this.#surfaceAt(place)) / RADIUS;
    orbit.aim(radius, orbit.camera.aspect);
    const { position } = orbit.camera;
    const least = this.#surfaceAt(placeOf(position)) + CLEARANCE * place.edge;
    return radius + Math.max(1 + least / RADIUS - position.length(), 0);
  }

  heightfieldOf(place: Viewpoint): Heightfield {
    return this.#current.toHeightfield({ ...place, resolution: 513 });
  }

  #makeMesh(): Mesh<Disc> {
    const { noiseMap } = shared;
    const uniforms = { ...lightUniforms(this.#host), ...this.#own, ...this.#stack.uniforms, noiseMap };
    const mesh = new Mesh(
      new Disc(),
      new ShaderMaterial({ uniforms, vertexShader: VERTEX, fragmentShader: FRAGMENT }),
    );
    return Object.assign(mesh, { frustumCulled: false });
  }

  draw(renderer: WebGLRenderer, camera: PerspectiveCamera): void {
    const [zoom, mesh] = [this.#current, (this.#mesh ??= this.#makeMesh())];
    const { east, north, sun, eye, datum, relief, firstRing, pixelAngle } = this.#own;
    const { place } = this.#host.orbit;
    const center = directionOf(place);
    if (!this.#hasGrain) bakeNoise(renderer);
    this.#hasGrain = true;
    this.#stack.show(renderer, zoom, center, datum.value);
    mesh.position.copy(center).multiplyScalar(1 + datum.value / RADIUS);
    east.value = directionOf({ lon: place.lon + 90, lat: 0 });
    north.value.crossVectors(center, east.value);
    eye.value.subVectors(camera.position, mesh.position);
    // Near the ground the sun sinks, which brings out the relief.
    const sunk = 0.62 * (1 - MathUtils.smoothstep(place.edge / RADIUS, 0.05, 1));
    sun.value
      .copy(this.#host.sun)
      .addScaledVector(center, -sunk * center.dot(this.#host.sun))
      .normalize();
    relief.value = zoom.relief;
    pixelAngle.value = MathUtils.degToRad(camera.getEffectiveFOV()) / renderer.domElement.height;
    // The camera's horizon, and beyond it that of the highest peak.
    const horizon = Math.sqrt(camera.position.lengthSq() - 1) + Math.sqrt((2 * zoom.relief) / RADIUS);
    const outer = Math.min(horizon + eye.value.length(), camera.far, 1.7);
    firstRing.value = mesh.geometry.span(FIRST_RING * Math.min(place.edge / RADIUS, 1), outer);
    renderer.render(mesh, camera);
  }
}
