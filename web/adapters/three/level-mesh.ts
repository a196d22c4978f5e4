/**
 * The ground of a chunk, or of a group of them, at one level. It morphs by three.js's own morph targets, which every built-in material and the
 * shadow pass apply without being patched. Only the default material's nodes have a way of their own.
 */
import type { ChunkIndex, Mesher, MeshData, WholeVertices } from "terrane";
import {
  BufferAttribute,
  Mesh,
  REVISION,
  Vector3,
  type BufferGeometry,
  type Material,
  type Scene,
} from "three";
import { SharingGeometry, writeGeometry } from "./geometry.js";
import { TARGET_ATTRIBUTE } from "./ground/inputs.js";
import type { MapTextures } from "./ground/map-textures.js";
import type { GroundMaterial } from "./ground/material.js";
import type { TerrainRenderer } from "./preparation.js";
import { Piece } from "./stage.js";

/** In these releases, the shader that morphs colours compiles only if the geometry's colours have an alpha. */
const MORPHS_ONLY_RGBA = parseInt(REVISION) >= 183 && parseInt(REVISION) <= 186;

/** A shader of the user's own expects `color` to be a `vec3` in every release. */
function needsAlpha(material: Material): boolean {
  return MORPHS_ONLY_RGBA && material.vertexColors && !("isShaderMaterial" in material);
}

type Kept = WholeVertices & Pick<MeshData, "uvs">;

/** three.js reads a geometry's arrays as it draws, so it needs a copy. That goes into `old` where it fits. */
function keep(lent: Kept, old: Kept | undefined): Kept {
  const kept: Partial<Kept> = {};
  for (const key of ["positions", "normals", "uvs", "colors", "weights"] as const) {
    const [values, room] = [lent[key], old?.[key]];
    if (!values) continue;
    if (room?.length === values.length) (kept[key] = room).set(values);
    else kept[key] = values.slice();
  }
  return kept as Kept;
}

/** A square of chunks that begins at this one. */
export interface ChunkGroup extends ChunkIndex {
  group: number;
}

export class LevelMesh extends Piece {
  /** What its vertices are relative to, once it has been prepared. */
  readonly origin = new Vector3();
  /** Of the maps that it is to be drawn with. */
  mapLevel = 0;
  readonly #place: ChunkGroup;
  readonly #maps: MapTextures;
  readonly #ground: GroundMaterial;
  readonly #level: number;
  #data: MeshData | undefined;
  #targets: Kept | undefined;
  #targetsStale = true;
  #colored = false;
  #colorWidth = 3;
  #morphsByAttribute = false;

  /** @param maps The chunk's, which its levels share. */
  constructor(place: ChunkGroup, level: number, maps: MapTextures, ground: GroundMaterial) {
    super();
    this.#place = place;
    this.#level = level;
    this.#maps = maps;
    this.#ground = ground;
  }

  override beforeRender(renderer: TerrainRenderer, scene: Scene, material: Material): void {
    this.#ground.bind(renderer, scene, material, () => this.#maps.at(this.mapLevel, renderer));
  }

  /** @param morph From 0, this level, to 1, the next. */
  prepare(mesher: Mesher, morph: number, material: Material): void {
    const byAttribute = this.#ground.morphsByAttribute(material);
    if (byAttribute !== this.#morphsByAttribute) this.release();
    this.#morphsByAttribute = byAttribute;
    const colorWidth = needsAlpha(material) ? 4 : 3;
    // Older releases of three.js fail to compile a material that reads no colours if the geometry morphs them.
    const colored = material.vertexColors;
    const isUnfit = !this.#targets || colored !== this.#colored || colorWidth !== this.#colorWidth;
    this.stale ||= colorWidth !== this.#colorWidth;
    this.#targetsStale ||= this.stale;
    // Targets without influence can wait, so that sculpting near the camera only overwrites the GPU's buffers.
    const targets = isUnfit || (this.#targetsStale && morph > 0);
    if (this.stale || targets) this.#copy(mesher, colorWidth, targets);
    this.#colored = colored;
    this.#colorWidth = colorWidth;
    const mesh = (this.mesh ??= Object.assign(new Mesh(new SharingGeometry()), {
      name: "ground",
      userData: { level: this.#level },
      onAfterRender: this.#ground.unbind,
    }));
    if (this.stale) writeGeometry(mesh.geometry, this.#data as MeshData, colorWidth);
    this.stale = false;
    if (targets) this.#writeTargets(mesh.geometry);
    if (byAttribute) mesh.userData.morph = morph;
    else (mesh.morphTargetInfluences ??= [])[0] = morph;
  }

  #copy(mesher: Mesher, colorWidth: number, targets: boolean): void {
    const { cx, cz, group } = this.#place;
    const options = { uvs: true, colors: colorWidth === 4 ? "rgba" : "rgb", targets, group } as const;
    mesher.withMesh(cx, cz, this.#level, options, (lent) => {
      this.origin.set(lent.origin[0], 0, lent.origin[1]);
      if (this.stale) this.#data = { ...keep(lent, this.#data), indices: lent.indices, bounds: lent.bounds };
      if (lent.targets) this.#targets = keep({ ...lent.targets, weights: undefined }, this.#targets);
    });
  }

  #writeTargets(geometry: BufferGeometry): void {
    const { positions, normals, colors } = this.#targets as Kept;
    this.#targetsStale = false;
    if (this.#morphsByAttribute) {
      const had = geometry.getAttribute(TARGET_ATTRIBUTE) as BufferAttribute | undefined;
      if (had?.array === positions) had.needsUpdate = true;
      else geometry.setAttribute(TARGET_ATTRIBUTE, new BufferAttribute(positions, 3));
      return;
    }
    // three.js copies a geometry's targets into a texture once, and again only after this.
    geometry.dispose();
    geometry.morphAttributes = {
      position: [new BufferAttribute(positions, 3)],
      normal: [new BufferAttribute(normals, 3)],
      ...(colors && this.#colored && { color: [new BufferAttribute(colors, this.#colorWidth)] }),
    };
  }

  protected override free(mesh: Mesh): void {
    super.free(mesh);
    this.#data = this.#targets = undefined;
    // Another level that still needs them makes them again.
    this.#maps.release();
  }
}
