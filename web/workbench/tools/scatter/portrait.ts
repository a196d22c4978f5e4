/** A small picture of a mesh, painted back to front. */
import type { MeshData } from "terrane";
import { Box3, Color, Euler, Triangle, Vector3 } from "three";
import { element } from "../../ui/dom.js";

const SIDE = 96;
const TURN = new Euler(0.25, 0.5);
const LIGHT = new Vector3(-0.5, 0.6, 0.6).normalize();

export function portrait({ positions, indices, colors }: MeshData): HTMLCanvasElement {
  const canvas = element("canvas", { width: SIDE, height: SIDE, ariaHidden: "true" });
  const context = canvas.getContext("2d");
  if (!context) return canvas;
  const box = new Box3();
  const faces = Array.from({ length: indices.length / 3 }, (_, face) => {
    const own = Array.from(indices.subarray(3 * face, 3 * face + 3));
    const corners = own.map((index) => new Vector3().fromArray(positions, 3 * index).applyEuler(TURN));
    const color = new Color(0, 0, 0);
    for (const index of own)
      color.add(colors ? new Color().fromArray(colors, 3 * index) : new Color(0.5, 0.5, 0.5));
    for (const corner of corners) box.expandByPoint(corner);
    const normal = Triangle.getNormal(...(corners as [Vector3, Vector3, Vector3]), new Vector3());
    color.multiplyScalar(0.25 + 0.45 * Math.max(Math.sign(normal.z) * normal.dot(LIGHT), 0));
    return { corners, color, depth: corners.reduce((sum, { z }) => sum + z, 0) };
  });
  const [center, size] = [box.getCenter(new Vector3()), box.getSize(new Vector3())];
  const scale = (0.9 * SIDE) / Math.max(size.x, size.y);
  for (const { corners, color } of faces.sort((a, b) => a.depth - b.depth)) {
    context.fillStyle = context.strokeStyle = color.getStyle();
    context.beginPath();
    for (const { x, y } of corners)
      context.lineTo(SIDE / 2 + scale * (x - center.x), SIDE / 2 - scale * (y - center.y));
    context.fill();
  }
  return canvas;
}
