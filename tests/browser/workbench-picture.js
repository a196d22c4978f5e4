/** Takes docs/workbench/workbench.jpg: the workbench as it first opens. */
import { fileURLToPath } from "node:url";
import { launchForPicture } from "../support/workbench.js";

const path = fileURLToPath(new URL("../../docs/workbench/workbench.jpg", import.meta.url));
const workbench = await launchForPicture({ width: 1600, height: 840 });
await workbench.page.screenshot({ path, quality: 90, timeout: 0 }).finally(workbench.close);
