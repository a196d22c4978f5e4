import { CAMERA_MODES } from "../../scene/cameras/navigation.js";
import { button, choices } from "../../ui/controls.js";
import { element } from "../../ui/dom.js";
import type { Workbench } from "../workbench.js";

export function cameraTools(workbench: Workbench): HTMLElement {
  const { navigation, shortcuts } = workbench;
  const goHome = workbench.goHome.bind(workbench);
  const lookDown = navigation.lookDown.bind(navigation);
  for (const mode of CAMERA_MODES)
    shortcuts.add(mode.key, `${mode.name} camera`, () => (navigation.mode.value = mode));
  shortcuts.add("0", "Look straight down, with north up", lookDown);
  shortcuts.add("R", "Reset the camera", goHome);
  return element(
    "div",
    { className: "card" },
    choices("Camera", navigation.mode, CAMERA_MODES),
    button("Above", lookDown, "Look straight down, with north up (0)"),
    button("Reset", goHome),
  );
}
