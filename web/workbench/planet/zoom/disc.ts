/** Rings round the view's centre, each wider than the last by one ratio, so that its cells look alike at any zoom. */
import { BufferAttribute, BufferGeometry } from "three";

const SPOKES = 192;
const RINGS_TO_AN_OCTAVE = 22;
const OCTAVES = 16;
const RINGS = OCTAVES * RINGS_TO_AN_OCTAVE;

/** A vertex's x and y are a direction, and z is its radius over that of the first ring. */
export class Disc extends BufferGeometry {
  constructor() {
    super();
    const positions = new Float32Array(3 * SPOKES * (RINGS + 1));
    const indices = new Uint32Array(6 * SPOKES * RINGS);
    for (let vertex = 0; vertex < SPOKES * (RINGS + 1); vertex++) {
      const [ring, spoke] = [Math.floor(vertex / SPOKES), vertex % SPOKES];
      const angle = (2 * Math.PI * spoke) / SPOKES;
      const radius = ring === 0 ? 0 : 2 ** ((ring - 1) / RINGS_TO_AN_OCTAVE);
      positions.set([Math.cos(angle), Math.sin(angle), radius], 3 * vertex);
      const next = ring * SPOKES + ((spoke + 1) % SPOKES);
      if (ring < RINGS)
        indices.set([vertex, vertex + SPOKES, next + SPOKES, vertex, next + SPOKES, next], 6 * vertex);
    }
    this.setAttribute("position", new BufferAttribute(positions, 3));
    this.setIndex(new BufferAttribute(indices, 1));
  }

  /** Draws only the rings up to `outer`, and returns the radius of the first. Rings stay put while the zoom changes. */
  span(inner: number, outer: number): number {
    const first = 2 ** (Math.floor(Math.log2(inner) * RINGS_TO_AN_OCTAVE) / RINGS_TO_AN_OCTAVE);
    const rings = Math.ceil(Math.log2(outer / first) * RINGS_TO_AN_OCTAVE) + 1;
    this.setDrawRange(0, 6 * SPOKES * Math.min(rings, RINGS));
    return first;
  }
}
