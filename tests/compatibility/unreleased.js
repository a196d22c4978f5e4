/** An asset with the sections that no release has had yet. freeze.js adds it to the next release's files. */
import { createEditor, packTerrain, unpackTerrain } from "terrane";
import { detailedAsset } from "../support/models.js";

export function unreleasedAsset() {
  const editor = createEditor(detailedAsset());
  editor.moveInstance(editor.placeInstance("oak", { x: 5, z: 5 }), { x: -10 });
  editor.dispose();
  return unpackTerrain(packTerrain(editor.asset));
}
