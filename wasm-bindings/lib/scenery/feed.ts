import type { Rect } from "../../glue/runtime/types.js";
import type { GroveCamera } from "../../glue/scenery/grove.js";

/** Keeps a grove supplied with a layer's instances. Whatever fails is tried again by the next `supply`. */
export interface Feed {
  /** Brings up to date all that a camera may see. */
  supply(camera: GroveCamera): void;
  /** For a rect of samples that has been edited; without one, for all. */
  invalidate(rect?: Rect): void;
  /** Lets go of any events. */
  end?(): void;
}
