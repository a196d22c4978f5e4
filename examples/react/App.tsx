import { Canvas } from "@react-three/fiber";
import { useEffect, useReducer, useState, type JSX } from "react";
import { createEditor, type Editor, type TerrainAsset } from "terrane";
import { Ground, TOOLS, type ToolChoice } from "./Ground";

/** An editor holds WebAssembly memory, so an effect makes and frees it. The caller renders again after each edit. */
function useEditor(asset: TerrainAsset): Editor | undefined {
  const [editor, setEditor] = useState<Editor>();
  const [, renderAgain] = useReducer((edits: number) => edits + 1, 0);
  useEffect(() => {
    const made = createEditor(asset);
    made.subscribe(renderAgain);
    setEditor(made);
    return () => made.dispose();
  }, [asset]);
  return editor;
}

export function App({ asset }: { asset: TerrainAsset }): JSX.Element | null {
  const editor = useEditor(asset);
  const [tool, setTool] = useState<ToolChoice>("raise");
  if (!editor) return null;
  return (
    <>
      <Canvas frameloop="demand" camera={{ position: [0, 620, 760], fov: 50, near: 1, far: 5000 }}>
        <hemisphereLight intensity={0.9} />
        <directionalLight position={[-1, 0.8, 0.4]} intensity={2.6} />
        <Ground editor={editor} tool={tool} />
      </Canvas>
      <header>
        <label>
          Drag to{" "}
          <select value={tool} onChange={({ target }) => setTool(target.value as ToolChoice)}>
            {TOOLS.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <button disabled={!editor.canUndo} onClick={() => editor.undo()}>
          Undo
        </button>
        <button disabled={!editor.canRedo} onClick={() => editor.redo()}>
          Redo
        </button>
      </header>
    </>
  );
}
