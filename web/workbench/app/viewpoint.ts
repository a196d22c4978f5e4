/** An address that ends in `#camera=walk,x,y,z,bearing,pitch` places the camera, in world metres and degrees. */
import { MathUtils } from "three";
import { CAMERA_MODES } from "../scene/cameras/navigation.js";
import type { Workbench } from "./workbench.js";

export function followViewpoint({ navigation, opened, redraw }: Workbench): void {
  let wanted = location.hash;
  const go = (): void => {
    if (!opened.value) return;
    const [name, ...texts] = new URLSearchParams(wanted.slice(1)).get("camera")?.split(",") ?? [];
    const [x = NaN, y = NaN, z = NaN, bearing = 0, pitch = 0] = texts.map(Number);
    const mode = CAMERA_MODES.find((each) => each.name.toLowerCase() === name);
    wanted = "";
    if (!mode || ![x, y, z, bearing, pitch].every(Number.isFinite)) return;
    const { rig } = navigation;
    navigation.mode.value = mode;
    rig.position.set(x, y, z);
    [rig.bearing, rig.pitch] = [0, 0];
    rig.turn(bearing * MathUtils.DEG2RAD, pitch * MathUtils.DEG2RAD);
    if (!mode.isOnFoot) mode.enter?.(rig);
    redraw();
  };
  opened.watch(go);
  addEventListener("hashchange", ({ newURL }) => {
    wanted = new URL(newURL).hash;
    go();
  });
}
