import { linkOf } from "../world/link.js";
import { AssetEditor } from "./asset-editor.js";
import type { EditableTerrain, EditableWorld, Editor, EditorOptions, WorldEditor } from "./types.js";
import { TileEditor } from "./world-editor.js";

/** An editor that changes an asset or a world in place. Dispose of it when it is no longer needed. */
export function createEditor<World extends EditableWorld>(
  world: World,
  options?: EditorOptions,
): WorldEditor<World>;
/** An editor that changes `asset` in place. Dispose of it when it is no longer needed. */
export function createEditor<Asset extends EditableTerrain>(
  asset: Asset,
  options?: EditorOptions,
): Editor<Asset>;
export function createEditor(
  terrain: EditableTerrain | EditableWorld,
  options: EditorOptions = {},
): Editor<EditableTerrain> | WorldEditor {
  const link = linkOf(terrain);
  return link
    ? new TileEditor(terrain as EditableWorld, link, options)
    : new AssetEditor(terrain as EditableTerrain, options);
}
