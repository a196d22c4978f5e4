/** Draws one terrain with its surroundings. */
import type { Rect } from "terrane";
import {
  Box3,
  MathUtils,
  Scene,
  Vector3,
  type Material,
  type Object3D,
  type PerspectiveCamera,
  type WebGLRenderer,
} from "three";
import type { Display } from "./display.js";
import { Signal } from "../ui/signal.js";
import { groundMeshes, showScenery } from "./terrain/meshes.js";
import { isEditable, isTextured, type Terrain } from "./terrain/terrain.js";
import type { HeightRange } from "./views/view.js";
import { setAtmosphere } from "./atmosphere.js";
import { texturedGround } from "./library-materials.js";
import { placeTiles } from "./tile-marks.js";
import { groundMaterial } from "./materials.js";
import { bakeNoise, PATTERN_PERIOD } from "./noise.js";
import { RIPPLE_PERIOD } from "./outdoors.js";
import { Plinth } from "./plinth.js";
import { quality } from "./quality.js";
import { ReliefMaps } from "./relief-maps.js";
import { Shadows } from "./shadows.js";
import { backdrop, sky } from "./sky.js";
import { updateSurvey, survey, type SurveyChange, type Survey } from "./survey.js";
import { uniforms } from "./uniforms.js";

/** Pattern units across a terrain, to within a factor of two. */
const PATTERN_SPAN = 8192;

/** Where a frame is seen from. */
export interface Viewpoint {
  camera: PerspectiveCamera;
  /** What the user is looking at, or from. */
  focus: Vector3;
  /** Metres from the eye down to the ground or the sea. */
  altitude: number;
}

export class TerrainScene {
  /** Seconds for which the wind has blown, and the water has rippled. */
  time = 0;
  /** Of all the ground that has been seen, so that colours hold still as tiles come and go. */
  readonly range = new Signal<HeightRange>({ min: 0, max: 1 });
  readonly #display: Display;
  readonly #scene = new Scene();
  readonly #maps = new ReliefMaps();
  readonly #plinth = new Plinth();
  readonly #shadows = new Shadows();
  readonly #seen = new Box3();
  readonly #surveyCorner = new Vector3();
  #terrain: Terrain | undefined;
  #lastSurvey: Survey | undefined;
  #surveyed = false;
  /** The asset's samples that have been edited since the last frame. */
  #edited: Rect | undefined;
  #hasNoise = false;

  constructor(display: Display) {
    this.#display = display;
    this.#scene.add(this.#plinth, this.#shadows, sky, backdrop);
  }

  get textureBytes(): number {
    return this.#maps.bytes + this.#shadows.bytes;
  }

  /** Adds an object in world space. It stays until it is removed from its parent. */
  add(object: Object3D): void {
    this.#scene.add(object);
  }

  show(terrain: Terrain): void {
    this.#terrain?.object.removeFromParent();
    this.#terrain = terrain;
    this.#scene.add(terrain.object);
    this.#seen.makeEmpty();
    this.#surveyed = false;
  }

  /** Gives the terrain a new object, which asks for its layers' textures again. */
  redress(): void {
    const terrain = this.#terrain;
    if (!terrain || !isTextured(terrain)) return;
    const old = terrain.object;
    old.material = texturedGround(old);
    this.#scene.add((terrain.object = old.clone()));
    old.removeFromParent().dispose();
  }

  /** The heights have changed, or everything on the GPU was lost. */
  invalidate(what: "heights" | "textures"): void {
    this.#surveyed = false;
    if (what === "textures") this.#hasNoise = false;
  }

  /** The heights or holes in a rect of an asset's samples have changed. */
  resurvey(rect: Rect): void {
    const { x0, z0, x1, z1 } = this.#edited ?? rect;
    this.#edited = {
      x0: Math.min(x0, rect.x0),
      z0: Math.min(z0, rect.z0),
      x1: Math.max(x1, rect.x1),
      z1: Math.max(z1, rect.z1),
    };
  }

  /** A stroke only widens the range. This narrows it to the ground as that now is. */
  fitRange(): void {
    if (!this.#terrain) return;
    const { min, max } = this.#seen.copy(this.#terrain.bounds);
    this.#lastSurvey?.box.min.setY(min.y);
    this.#lastSurvey?.box.max.setY(max.y);
    this.#setRange(this.#terrain);
    this.#plinth.build(this.#lastSurvey);
  }

  #setRange(terrain: Terrain): void {
    const { min, max } = this.#seen.isEmpty() ? terrain.bounds : this.#seen;
    this.range.value = { min: min.y, max: max.y > min.y ? max.y : min.y + 1 };
    uniforms.heightRange.value.set(this.range.value.min, this.range.value.max);
  }

  #survey(renderer: WebGLRenderer, terrain: Terrain): void {
    const result = (this.#lastSurvey = survey(
      terrain.fields(),
      terrain.mixedSpacing ?? terrain.isOverviewed,
    ));
    if (terrain.isOverviewed) this.#seen.makeEmpty();
    if (result) this.#seen.union(result.box);
    if (result) this.#surveyCorner.copy(result.box.min);
    this.#setRange(terrain);
    this.#maps.load(renderer, result);
    this.#plinth.build(terrain.mixedSpacing ? undefined : result);
    [this.#surveyed, this.#edited] = [true, undefined];
  }

  #update(terrain: Terrain): SurveyChange | undefined {
    const [rect, result] = [this.#edited, this.#lastSurvey];
    const field = rect && terrain.fields()[0];
    if (!field || !result) return undefined;
    const change = updateSurvey(result, field, rect);
    this.#edited = undefined;
    if (!change) return undefined;
    const { min, max } = change.samples;
    this.#seen.union(result.box);
    this.#setRange(terrain);
    if (min.x === 0 || min.y === 0 || max.x === result.columns - 1 || max.y === result.rows - 1)
      this.#plinth.build(result);
    return change;
  }

  #setUniforms({ position, fov }: PerspectiveCamera, span: number, height: number): void {
    const { sea, seaLevel } = this.#display;
    const grain = 2 ** Math.round(Math.log2(span / PATTERN_SPAN));
    uniforms.hasSea.value = sea !== null;
    uniforms.datum.value = seaLevel.value ?? this.range.value.min;
    uniforms.grain.value = grain;
    uniforms.eyeInPattern.value.set(
      (position.x / grain) % PATTERN_PERIOD,
      (position.z / grain) % PATTERN_PERIOD,
    );
    uniforms.ripples.value.set(position.x % RIPPLE_PERIOD, position.z % RIPPLE_PERIOD, this.time);
    uniforms.eyeInSurvey.value.set(position.x - this.#surveyCorner.x, position.z - this.#surveyCorner.z);
    uniforms.pixelAngle.value = (fov * MathUtils.DEG2RAD) / height;
    setAtmosphere(this.#display, span);
  }

  #groundMaterial(terrain: Terrain): Material {
    const [view, textured] = [this.#display.view.value, texturedGround(terrain.object)];
    return view.textured && quality.value.textures && isTextured(terrain)
      ? textured
      : groundMaterial(view, terrain.colored, terrain.object.castShadow);
  }

  draw(renderer: WebGLRenderer, { camera, focus, altitude }: Viewpoint): void {
    const [terrain, display, { height }] = [this.#terrain, this.#display, renderer.domElement];
    if (!terrain) return;
    const [view, { object }, { plantDetail, shadowTexels }] = [display.view.value, terrain, quality.value];
    const hasCasters = isEditable(terrain) && terrain.outline.layers.some(({ castShadow }) => castShadow);
    object.castShadow = hasCasters && view.outdoors && shadowTexels > 0;
    object.material = this.#groundMaterial(terrain);
    object.plantDetail = plantDetail;
    object.time = this.time;
    terrain.prepare({ camera, focus, height, pixelError: display.pixelError.value });

    if (!this.#hasNoise) bakeNoise(renderer);
    this.#hasNoise = true;
    if (!this.#surveyed || (this.#edited && !this.#lastSurvey)) this.#survey(renderer, terrain);
    const change = this.#update(terrain);
    const size = terrain.home.getSize(new Vector3());
    this.#setUniforms(camera, Math.max(size.x, size.z), height);
    if (change && this.#lastSurvey) this.#maps.update(renderer, this.#lastSurvey, change);
    placeTiles(camera.position);
    this.#maps.light(renderer, display.sunBearing.value);
    view.beforeFrame?.(this.range.value, terrain, camera.position);
    showScenery(terrain, (sky.visible = this.#plinth.outdoors = view.outdoors));
    backdrop.visible = !view.outdoors;

    for (const mesh of groundMeshes(terrain)) mesh.castShadow = false;
    this.#shadows.follow(
      renderer,
      camera,
      altitude,
      uniforms.sunDirection.value,
      object.castShadow ? shadowTexels : 0,
    );
    renderer.clear();
    renderer.render(this.#scene, camera);
    if (!view.overlay) return;
    // An asset's object hands its material down as it is prepared, and a stream's as it is drawn.
    for (const each of [terrain.object, ...groundMeshes(terrain)]) each.material = view.overlay;
    renderer.render(terrain.object, camera);
  }
}
