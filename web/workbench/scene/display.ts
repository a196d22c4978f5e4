/** How the terrain is shown. None of it changes the terrain. */
import { guessSea } from "../files/sea.js";
import { Signal } from "../ui/signal.js";
import { isEditable, type Terrain } from "./terrain/terrain.js";
import { landscape } from "./views/landscape.js";
import { layers } from "./views/layers.js";
import type { View } from "./views/view.js";

export class Display {
  readonly view = new Signal<View>(landscape);
  /** The height error that an asset's level of detail may have on screen, in pixels. */
  readonly pixelError = new Signal(2);
  /** Degrees clockwise from north. */
  readonly sunBearing = new Signal(236);
  /** Degrees above the horizon. */
  readonly sunElevation = new Signal(22);
  /** The strength of the haze, from 0 to 100. */
  readonly haze = new Signal(25);
  /** Metres: an asset's or a world's own sea, or the one that a stream is shown in. */
  readonly seaLevel = new Signal<number | undefined>(undefined);

  /** The y of the sea that is drawn, if one is. */
  get sea(): number | null {
    return this.view.value.outdoors ? (this.seaLevel.value ?? null) : null;
  }

  /** Shows a new terrain with its own colours and sea. A view that measures is kept, for comparing terrains. */
  suit(terrain: Terrain): void {
    this.suitSea(terrain);
    if (this.view.value.outdoors) this.view.value = terrain.colored ? layers : landscape;
  }

  /** Leaves a view that measures, as those show neither water nor instances. */
  goOutdoors(): void {
    if (!this.view.value.outdoors) this.view.value = layers;
  }

  suitSea(terrain: Terrain): void {
    const { home, seaLevel } = terrain;
    this.seaLevel.value = isEditable(terrain) ? (seaLevel ?? undefined) : guessSea(home.min.y, home.max.y);
  }
}
