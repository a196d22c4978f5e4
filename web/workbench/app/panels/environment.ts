/** Sea, sun and haze. */
import { makeRoom } from "../../jobs/room.js";
import type { Outline } from "../../scene/terrain/terrain.js";
import { panel, slider } from "../../ui/controls.js";
import { element } from "../../ui/dom.js";
import { checkFields, optionalNumber } from "../../ui/fields.js";
import { degrees } from "../../ui/format.js";
import { Signal, watchAll } from "../../ui/signal.js";
import type { Workbench } from "../workbench.js";

/** An asset's or a world's sea is part of it, and is saved and undone as that. A stream's is only shown. */
function seaField(workbench: Workbench): HTMLElement {
  const { display, editing, tasks, opened } = workbench;
  const typed = new Signal<number | undefined>(undefined);
  const show = (): void => {
    const { value } = display.seaLevel;
    // It is stored as a share of the range, which seldom gives whole metres back.
    typed.value = value && Number(value.toFixed(3));
  };
  watchAll([display.seaLevel, opened], show);
  const made = optionalNumber("Sea, m", typed, "no sea");
  made.onchange = () => {
    const sea = typed.value;
    tasks.queue("Setting the sea", () => {
      try {
        checkFields(made);
        if (!editing.terrain) display.seaLevel.value = sea;
        editing.step("Setting the sea", (editor) => {
          if (sea !== undefined) makeRoom(editor, sea);
          const { base, height } = editing.outline as Outline;
          // Only a world's may lie below its range.
          const least = "world" in editor ? -Infinity : 0;
          editor.set({ seaLevel: sea === undefined ? -1 : Math.max(sea - base, least) / height });
        });
        if (sea !== undefined) display.goOutdoors();
      } finally {
        show();
      }
    });
  };
  return made;
}

export function environmentPanel(workbench: Workbench): HTMLElement {
  const { display } = workbench;
  const light = element(
    "fieldset",
    {},
    slider("Sun bearing", display.sunBearing, [0, 360, 1], degrees),
    slider("Sun height", display.sunElevation, [1, 90, 1], degrees),
    slider("Haze", display.haze, [0, 100, 1], (value) => `${value}%`),
  );
  display.view.watch(({ outdoors }) => (light.disabled = !outdoors));
  return panel("environment", "Light and water", seaField(workbench), light);
}
