/** The instances of one level in one kind of pass, as the shaders read them. */
import type { PlantBatch } from "terrane";
import { DataTexture, FloatType, RGBAFormat, Vector4 } from "three";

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

export class Batch {
  count = 0;
  readonly uniforms;
  #revision = 0;

  constructor({ plantEye, plantCamera, plantThinning, plantWind }: PassUniforms) {
    this.uniforms = {
      ...{ plantEye, plantCamera, plantThinning, plantWind },
      plantPlaces: { value: placesTexture(new Float32Array(4 * ROW)) },
      plantAttributes: { value: attributesTexture(new Uint8Array(8 * ROW)) },
      /** `from`, `to`, and the x and z of the batch's own origin. */
      plantRange: { value: new Vector4() },
      plantCount: { value: 0 },
    };
  }

  show(batch: PlantBatch, [west, north]: readonly [number, number]): void {
    const { plantPlaces, plantAttributes, plantRange, plantCount } = this.uniforms;
    const { count, from, to, origin, places, attr, revision } = batch;
    this.count = plantCount.value = count;
    plantRange.value.set(from, inShader(to), origin[0] - west, origin[1] - north);
    if (count === 0 || revision === this.#revision) return;
    this.#revision = revision;
    if (plantPlaces.value.image.data !== places) {
      this.dispose();
      plantPlaces.value = placesTexture(places);
      plantAttributes.value = attributesTexture(attr);
    }
    plantPlaces.value.needsUpdate = plantAttributes.value.needsUpdate = true;
  }

  dispose(): void {
    this.uniforms.plantPlaces.value.dispose();
    this.uniforms.plantAttributes.value.dispose();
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
