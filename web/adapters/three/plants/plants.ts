/** The instanced layers of an asset or a world. */
import { createVegetation, type EditableTerrain, type Rect, type TerrainLayer, type World } from "terrane";
import { Matrix4, Object3D, Vector3, Vector4, type Camera, type WebGLRenderer } from "three";
import { refuse } from "../../checks.js";
import type { Materials } from "../materials.js";
import type { TerrainRenderer } from "../preparation.js";
import { isInShadowPass, viewOf } from "../view.js";
import type { Viewports } from "../viewports.js";
import { PlantLayer, type PlantHost, type PlantView } from "./layer.js";

/** Seconds after which the shaders' wind repeats. */
const WIND_PERIOD = 20 * Math.PI;

/** The properties of a `TerrainObject` and of a `StreamObject` that their plants follow. */
export interface PlantSettings {
  wind: Vector3;
  time: number | undefined;
  plantDetail: number;
}

export function checkPlantSettings({ wind, time, plantDetail }: PlantSettings): void {
  const vector = wind as Partial<Vector3> | null | undefined;
  if (!Number.isFinite(vector?.x) || !Number.isFinite(vector?.z)) refuse(wind, "wind", "a finite Vector3");
  if (time !== undefined && !Number.isFinite(time)) refuse(time, "time", "a finite number or undefined");
  if (!(Number.isFinite(plantDetail) && plantDetail >= 0.01 && plantDetail <= 100))
    refuse(plantDetail, "plantDetail", "from 0.01 to 100");
}

export function copyPlantSettings(to: PlantSettings, from: PlantSettings): void {
  to.wind.copy(from.wind);
  to.time = from.time;
  to.plantDetail = from.plantDetail;
}

/** Its own space is its owner's. It is a child of the owner only while there are such layers. */
export class Plants extends Object3D implements PlantHost {
  /** Lets three.js call `update`, for an owner that does not. */
  readonly isLOD = true;
  autoUpdate = false;
  readonly materials: Materials;
  readonly wind = new Vector4();
  readonly #owner: Object3D & PlantSettings;
  readonly #viewports: Viewports;
  readonly #layers = new Map<TerrainLayer, { drawn: PlantLayer; identity: unknown[] }>();
  /** Layers that were replaced. They keep their shaders alive until their successors have been drawn with them. */
  readonly #retired: PlantLayer[] = [];
  #hasDrawn = false;
  #view: PlantView | undefined;
  /** The latest light's, with the matrices that it was made from. */
  #shadow: { view: PlantView | undefined; pose: Matrix4; projection: Matrix4 } | undefined;
  #camera: Camera | undefined;

  constructor(owner: Object3D & PlantSettings, materials: Materials, viewports: Viewports) {
    super();
    this.name = "plants";
    this.matrixAutoUpdate = false;
    this.#owner = owner;
    this.materials = materials;
    this.#viewports = viewports;
  }

  /** Makes and frees layers to match a terrain's. */
  follow(terrain: EditableTerrain | World, layers: readonly TerrainLayer[]): void {
    const old = [...this.#layers.values()];
    const kept = new Set<PlantLayer>();
    try {
      for (const [index, layer] of layers.entries()) {
        if (!layer.instanced) continue;
        const identity = identityOf(layer);
        let own = this.#layers.get(layer);
        if (!own?.identity.every((each, i) => each === identity[i])) {
          own = { drawn: new PlantLayer(createVegetation(terrain, index), this), identity };
          this.#layers.set(layer, own);
          this.add(own.drawn);
        }
        kept.add(own.drawn);
      }
    } finally {
      this.#retire(old.map(({ drawn }) => drawn).filter((drawn) => !kept.has(drawn)));
      for (const [layer, { drawn }] of this.#layers) if (!kept.has(drawn)) this.#layers.delete(layer);
    }
    this.layers = this.#owner.layers;
    if (kept.size === 0) this.free();
    else if (this.parent !== this.#owner) this.#owner.add(this);
  }

  #retire(layers: PlantLayer[]): void {
    if (layers.length === 0) return;
    this.#freeRetired();
    this.#retired.push(...layers.map((layer) => layer.removeFromParent()));
    this.#hasDrawn = false;
  }

  #freeRetired(): void {
    for (const layer of this.#retired.splice(0)) layer.free();
  }

  /** The world matrices of the owner and the camera must be up to date. */
  update(camera: Camera): void {
    if (this.#layers.size === 0 || isInShadowPass(this)) return;
    if (this.#hasDrawn) this.#freeRetired();
    const owner = this.#owner;
    const { wind, time = performance.now() / 1000, plantDetail: detail } = owner;
    const seen = this.#describe(camera);
    this.wind.set(wind.x, wind.z, time % WIND_PERIOD, 0);
    this.#view = seen && {
      facing: seen.facing,
      camera: {
        ...seen.camera,
        ...(owner.frustumCulled ? {} : { viewProjection: undefined }),
        ...{ viewHeight: this.#viewports.heightOf(camera), detail },
      },
    };
    this.#camera = camera;
    this.#shadow = undefined;
    for (const { drawn } of this.#layers.values()) drawn.show(this.#view, owner);
    this.updateMatrixWorld(true);
  }

  #describe(camera: Camera): PlantView | undefined {
    const { matrixWorld } = this.#owner;
    const seen = viewOf(camera, matrixWorld);
    if (!seen) return undefined;
    if (seen.span === undefined) return { camera: seen, facing: new Vector4(seen.x, seen.y, seen.z, 1) };
    const back = new Vector3().setFromMatrixColumn(camera.matrixWorld, 2);
    const { x, y, z } = back.transformDirection(matrixWorld.clone().invert());
    return { camera: seen, facing: new Vector4(x, y, z, 0) };
  }

  shadowView(shadowCamera: Camera): PlantView | undefined {
    const { matrixWorld, projectionMatrix } = shadowCamera;
    if (this.#shadow?.pose.equals(matrixWorld) && this.#shadow.projection.equals(projectionMatrix))
      return this.#shadow.view;
    const lit = this.#describe(shadowCamera);
    const view = lit &&
      this.#view && {
        facing: lit.facing,
        camera: { ...this.#view.camera, viewProjection: lit.camera.viewProjection },
      };
    this.#shadow = { view, pose: matrixWorld.clone(), projection: projectionMatrix.clone() };
    return view;
  }

  see(renderer: TerrainRenderer, camera: Camera): boolean {
    const { preparation } = this.materials;
    if (camera === this.#camera) this.#viewports.observe(renderer as WebGLRenderer, camera);
    preparation.see(renderer);
    this.#hasDrawn = true;
    return "isWebGLRenderer" in renderer || !preparation.awaitsNodes;
  }

  invalidate(rect?: Rect): void {
    for (const { drawn } of this.#layers.values()) drawn.invalidate(rect);
  }

  free(): void {
    for (const { drawn } of this.#layers.values()) drawn.free();
    this.#layers.clear();
    this.#freeRetired();
    this.removeFromParent();
  }
}

/** All that a layer's meshes and distances are made from. */
function identityOf(layer: TerrainLayer): unknown[] {
  const { proto, parts, levels, doubleSided, fade, impostorDistance, cullDistance, wind, cover } = layer;
  const { positions, normals, indices, uvs, colors } = (proto as Partial<typeof proto> | undefined) ?? {};
  return [
    positions,
    normals,
    indices,
    uvs,
    colors,
    parts,
    levels,
    doubleSided,
    fade,
    impostorDistance,
    cullDistance,
    wind,
    cover,
  ];
}
