import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { generateHeightfield, init, makeTerrainAsset } from "terrane";
import { App } from "./App";

await init();
const asset = makeTerrainAsset(generateHeightfield({ seed: 4, resolution: 257, size: 1024, height: 220 }));
asset.surface = {
  layers: [
    { name: "grass", color: "#6a8f4e" },
    { name: "rock", color: "#8a8279", auto: { slopeMin: 0.2 } },
  ],
};

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <App asset={asset} />
  </StrictMode>,
);
