/** Stitches a streamed tile set into an asset, which the tools can change. */
import {
  loadHeightfield,
  loadPyramid,
  makeTerrainAsset,
  type Descriptor,
  type GeoBounds,
  type Heightfield,
  type Note,
  type Rect,
} from "terrane";
import { Box3, Vector3 } from "three";
import { seaLevelOf } from "../../files/sea.js";
import { tileWorkers } from "../../jobs/tile-workers.js";
import { PyramidTerrain } from "../../scene/terrain/pyramid-terrain.js";
import { StreamTerrain } from "../../scene/terrain/stream-terrain.js";
import { button } from "../../ui/controls.js";
import type { Workbench } from "../workbench.js";

/** Cells along a side of the copy. */
const MOST_CELLS = 4096;

/** The options of both kinds of copy. */
interface Stitching {
  signal: AbortSignal;
  skipDamaged: boolean;
  onNote: (note: Note) => void;
}

/** The chunks round a place, and all of them if they are few enough. */
function regionRound({ x, z }: Vector3, { origin, chunkSize, gridSize, tileResolution }: Descriptor): Rect {
  const most = Math.max(Math.floor(MOST_CELLS / (tileResolution - 1)), 1);
  const span = (metres: number, chunks: number): [number, number] => {
    const first = Math.max(Math.min(Math.round(metres / chunkSize - most / 2), chunks - most), 0);
    return [first, Math.min(first + most, chunks) - 1];
  };
  const [[x0, x1], [z0, z1]] = [span(x - origin[0], gridSize[0]), span(z - origin[1], gridSize[1])];
  return { x0, z0, x1, z1 };
}

function copyGrid(
  { navigation }: Workbench,
  { source, ground }: StreamTerrain,
  stitching: Stitching,
): Promise<Heightfield> {
  const region = regionRound(navigation.rig.target, ground.descriptor);
  const [{ x0, z0, x1, z1 }, [columns, rows]] = [region, ground.descriptor.gridSize];
  if (x1 - x0 + 1 < columns || z1 - z0 + 1 < rows) {
    const message = `The tile set is too large to edit whole. This is its chunks from ${x0}, ${z0} to ${x1}, ${z1}.`;
    stitching.onNote({ code: "region", message });
  }
  return loadHeightfield(source.url, { ...stitching, fetch: source.fetch, region });
}

/** The ground round the target, as far as the camera is from it, at the deepest zoom that fits. */
function copyPyramid(
  { navigation: { rig } }: Workbench,
  terrain: PyramidTerrain,
  stitching: Stitching,
): Promise<Heightfield> {
  const { source, ground, options, bounds: whole } = terrain;
  const { min, max } = new Box3()
    .setFromPoints([whole.clampPoint(rig.target, new Vector3())])
    .expandByScalar(rig.distance)
    .intersect(whole);
  const bounds: GeoBounds = [...ground.toLonLat(min.x, max.z), ...ground.toLonLat(max.x, min.z)];
  return loadPyramid(source.url, { ...options, ...stitching, fetch: source.fetch, bounds });
}

async function openCopy(workbench: Workbench): Promise<void> {
  const { terrain, opener, display } = workbench;
  if (!(terrain instanceof StreamTerrain || terrain instanceof PyramidTerrain)) return;
  await opener.adopt(terrain.name, async (signal) => {
    const notes: Note[] = [];
    const stitching = {
      signal,
      skipDamaged: true,
      onNote: (note: Note) => notes.push(note),
      ...tileWorkers(),
    };
    const field = await (terrain instanceof StreamTerrain
      ? copyGrid(workbench, terrain, stitching)
      : copyPyramid(workbench, terrain, stitching));
    const seaLevel = seaLevelOf(field, display.seaLevel.value);
    return { content: makeTerrainAsset({ ...field, seaLevel }), notes, isOwn: true };
  });
}

export function copyButton(workbench: Workbench): HTMLElement {
  const made = button(
    "Edit a copy",
    () => void openCopy(workbench),
    "A tile set is only viewed. This joins its tiles into one terrain, which can be edited and exported.",
  );
  workbench.opener.opened.watch((opened) => (made.hidden = !opened?.streams));
  return made;
}
