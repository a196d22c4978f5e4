/** The instances of one level in one kind of pass, as the shaders read them. */
import type { PlantBatch } from "terrane";
import { DataTexture, FloatType, RGBAFormat, Vector4 } from "three";
import type { TerrainRenderer } from "../preparation.js";
import { uploadParts, type TexturePart } from "../uploads.js";

/** Instances in each row of a texture. */
export const ROW = 1024;

/** What is the same for all the levels of a layer in one pass. Positions are relative to the meshes' origin. */
export class PassUniforms {
  /** The point that distances are measured from, and the distance of everything if that is fixed. */
  readonly plantEye = { value: new Vector4() };
  /** The camera that draws: its position and 1, or the direction towards it and 0. */
  readonly plantCamera = { value: new Vector4() };
  /** `thinFrom`, `widenFrom`, `widenPower` and the cull distance. */
  readonly plantThinning = { value: new Vector4() };
  /** The wind's x and z, the time, and how many radii an impostor is drawn nearer than it stands. */
  readonly plantWind = { value: new Vector4() };
}

/** By their `places`. The view and the shadows have one store of impostors. */
const recordsOf = new WeakMap<Float32Array, Records>();

/** A batch's arrays, as textures. */
class Records {
  readonly places: DataTexture;
  readonly attributes: DataTexture;
  /** The instances of a store, and how many of them have been uploaded or will be with the whole. */
  stored: number;
  #uploaded: number;
  #users = 0;

  constructor(places: Float32Array, attr: Uint8Array, stored: number) {
    this.places = placesTexture(places);
    this.attributes = attributesTexture(attr);
    this.stored = this.#uploaded = stored;
  }

  static hold(places: Float32Array, attr: Uint8Array, stored: number): Records {
    const records = recordsOf.get(places) ?? new Records(places, attr, stored);
    recordsOf.set(places, records);
    records.#users++;
    return records;
  }

  upload(renderer: TerrainRenderer): void {
    const [y, end] = [Math.floor(this.#uploaded / ROW), Math.ceil(this.stored / ROW)];
    for (const texture of [this.places, this.attributes]) {
      const { width, data } = texture.image as TexturePart;
      const rows = { x: 0, y, width, height: end - y, data: data.subarray(4 * width * y, 4 * width * end) };
      uploadParts(renderer, texture, this.stored > this.#uploaded ? [rows] : []);
    }
    this.#uploaded = this.stored;
  }

  release(): void {
    if (--this.#users > 0) return;
    recordsOf.delete(this.places.image.data as Float32Array);
    this.places.dispose();
    this.attributes.dispose();
  }
}

export class Batch {
  count = 0;
  readonly uniforms;
  #records = Records.hold(new Float32Array(4 * ROW), new Uint8Array(8 * ROW), 0);

  constructor({ plantEye, plantCamera, plantThinning, plantWind }: PassUniforms) {
    this.uniforms = {
      ...{ plantEye, plantCamera, plantThinning, plantWind },
      plantPlaces: { value: this.#records.places },
      plantAttributes: { value: this.#records.attributes },
      /** Only impostors have pages. */
      plantPages: { value: placesTexture(new Float32Array(4 * ROW)) },
      plantPageSize: { value: 1 },
      /** `from`, `to`, and the x and z of the batch's own origin. */
      plantRange: { value: new Vector4() },
      plantCount: { value: 0 },
    };
  }

  show(batch: PlantBatch, [west, north]: readonly [number, number]): void {
    const { plantPlaces, plantAttributes, plantPages, plantPageSize, plantRange, plantCount } = this.uniforms;
    const { count, from, to, origin, places, attr, pages } = batch;
    this.count = plantCount.value = count;
    plantRange.value.set(from, inShader(to), origin[0] - west, origin[1] - north);
    if (count === 0) return;
    if (plantPlaces.value.image.data !== places) {
      this.#records.release();
      this.#records = Records.hold(places, attr, pages?.stored ?? 0);
      plantPlaces.value = this.#records.places;
      plantAttributes.value = this.#records.attributes;
    }
    if (!pages) {
      plantPlaces.value.needsUpdate = plantAttributes.value.needsUpdate = true;
      return;
    }
    if (plantPages.value.image.data !== pages.table) {
      plantPages.value.dispose();
      plantPages.value = placesTexture(pages.table);
    }
    plantPages.value.needsUpdate = true;
    plantPageSize.value = pages.size;
    this.#records.stored = pages.stored;
  }

  /** For before it is drawn. Of a store, only what is new goes to the GPU. */
  upload(renderer: TerrainRenderer): void {
    if (this.count > 0 && this.#records.stored > 0) this.#records.upload(renderer);
  }

  dispose(): void {
    this.#records.release();
    this.uniforms.plantPages.value.dispose();
  }
}

/** A shader need not compute with infinities. */
export const inShader = (distance: number): number => Math.min(distance, 1e15);

export function placesTexture(places: Float32Array): DataTexture {
  const texture = new DataTexture(places, ROW, places.length / (4 * ROW), RGBAFormat, FloatType);
  return Object.assign(texture, { needsUpdate: true });
}

export function attributesTexture(attr: Uint8Array): DataTexture {
  return Object.assign(new DataTexture(attr, 2 * ROW, attr.length / (8 * ROW)), { needsUpdate: true });
}
