/** Walls round the edge of the terrain, so that it stands as a block and is not seen from beneath. */
import { BufferAttribute, BufferGeometry, DoubleSide, Mesh, type ShaderMaterial } from "three";
import { meshMaterial } from "./materials.js";
import type { Survey } from "./survey.js";
import { uniforms } from "./uniforms.js";

/** Below the lowest ground, as a share of the longer side. */
const THICKNESS = 0.015;

const outdoors = { value: true };
const material = meshMaterial(
  /* glsl */ `
  uniform bool outdoors;
  void main() {
    vec3 normal = normalize(vNormal);
    float strata = noiseAt(vec2(dot(inPattern(vOffset), vec2(1.0)), 24.0 * vHeight / grain), 32768.0).z;
    vec3 earth = vec3(0.1, 0.075, 0.055) * (1.0 + 0.5 * strata);
    gl_FragColor = outdoors
      ? finish(earth * daylight(normal, 1.0, 1.0), vOffset, vHeight)
      : encode(vec3(0.06, 0.07, 0.085) * (1.0 + 0.3 * abs(normal.x)));
  }`,
  { side: DoubleSide, uniforms: { outdoors } },
);

export class Plinth extends Mesh<BufferGeometry, ShaderMaterial> {
  constructor() {
    super(new BufferGeometry(), material);
  }

  set outdoors(value: boolean) {
    outdoors.value = value;
  }

  build(survey: Survey | undefined): void {
    this.geometry.dispose();
    this.geometry = new BufferGeometry();
    this.visible = survey !== undefined;
    uniforms.plinthDepth.value = 0;
    if (!survey) return;
    const { box, columns, rows, step, heights } = survey;
    uniforms.plinthDepth.value = THICKNESS * Math.max(box.max.x - box.min.x, box.max.z - box.min.z);
    const bottom = box.min.y - uniforms.plinthDepth.value;
    const walls = [
      { x: 0, z: 0, normal: [0, 0, -1] },
      { x: 0, z: rows - 1, normal: [0, 0, 1] },
      { x: 0, z: 0, normal: [-1, 0, 0] },
      { x: columns - 1, z: 0, normal: [1, 0, 0] },
    ];
    const [positions, normals, indices]: [number[], number[], number[]] = [[], [], []];
    for (const { x, z, normal } of walls) {
      const alongX = normal[0] === 0;
      let joined = false;
      for (let i = 0; i < (alongX ? columns : rows); i++) {
        const [column, row] = alongX ? [i, z] : [x, i];
        const top = heights[row * columns + column] ?? NaN;
        const at = positions.length / 3;
        if (joined && !Number.isNaN(top)) indices.push(at - 2, at - 1, at, at, at - 1, at + 1);
        joined = !Number.isNaN(top);
        if (!joined) continue;
        for (const y of [top, bottom]) positions.push(column * step.x, y, row * step.y);
        normals.push(...normal, ...normal);
      }
    }
    this.position.set(box.min.x, 0, box.min.z);
    this.geometry
      .setIndex(indices)
      .setAttribute("position", new BufferAttribute(new Float32Array(positions), 3))
      .setAttribute("normal", new BufferAttribute(new Float32Array(normals), 3));
  }
}
