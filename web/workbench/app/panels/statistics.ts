/** What the open terrain costs. */
import { memoryUsage } from "terrane";
import { measureMeshes } from "../../scene/terrain/meshes.js";
import { terms } from "../../ui/controls.js";
import { element, fill } from "../../ui/dom.js";
import { count, megabytes } from "../../ui/format.js";
import type { Workbench } from "../workbench.js";

export function statistics(workbench: Workbench): HTMLElement {
  const list = element("dl", { id: "statistics" });
  workbench.frames.watch(() => {
    const { terrain, scene, navigation } = workbench;
    if (!terrain) return;
    const { resident, loading, failed, bytes } = terrain.residency();
    const meshes = measureMeshes(terrain, navigation.rig.camera);
    const memory = Object.entries({
      Terrain: bytes,
      Meshes: meshes.bytes,
      Textures: scene.textureBytes,
      WebAssembly: memoryUsage().liveBytes,
    });
    const others = Object.entries({ loading, failed: failed.length }).filter(([, number]) => number > 0);
    const tiles = [count(resident), ...others.map(([state, number]) => `${count(number)} ${state}`)].join(
      ", ",
    );
    const total = megabytes(memory.reduce((sum, [, each]) => sum + each, 0));
    const title = memory.map(([part, each]) => `${part}: ${megabytes(each)}`).join("\n");
    fill(
      list,
      ...terms([
        [workbench.editing.world ? "Patches" : terrain.streamed ? "Tiles" : "Chunks", tiles],
        ["Triangles", count(meshes.triangles)],
        ["Memory", element("span", { title }, total)],
      ]),
    );
  });
  return list;
}
