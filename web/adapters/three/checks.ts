/** Checks of what three.js is given. */
import { refuse } from "../checks.js";

export function positive(value: number, name: string): number {
  return Number.isFinite(value) && value > 0 ? value : refuse(value, name, "a finite number above 0");
}

/** Goes by three.js's own flags, such as `isCamera`, which hold across copies of that library. */
export function instance<T>(
  value: T,
  name: string,
  kind: "Box3" | "Camera" | "Material" | "Matrix4" | "Texture",
): T {
  const flags = value as Partial<Record<string, unknown>> | null | undefined;
  return flags?.[`is${kind}`] === true ? value : refuse(value, name, `a three.js ${kind}`);
}
