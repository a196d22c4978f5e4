/** The workbench's entry: it puts each panel in its place. */
import { cameraTools } from "./panels/camera-tools.js";
import { detailPanel } from "./panels/detail.js";
import { acceptDrops } from "./panels/drop.js";
import { environmentPanel } from "./panels/environment.js";
import { findingsPanel } from "./panels/findings.js";
import { helpButton } from "./panels/help.js";
import { historyButtons, irreversibleNotice } from "./panels/history.js";
import { importPanel } from "./panels/import.js";
import { caveat, instruments } from "./panels/instruments.js";
import { legend } from "./panels/legend.js";
import { busyNotice, problemNotice, remarkNotice } from "./panels/notices.js";
import { palette } from "./panels/palette.js";
import { readout } from "./panels/readout.js";
import { sidebarButton } from "./panels/sidebar.js";
import { statistics } from "./panels/statistics.js";
import { taskNotice } from "./panels/task.js";
import { terrainPanel } from "./panels/terrain.js";
import { tilesPanel } from "./panels/tiles.js";
import { toolPanel } from "./panels/tool-options.js";
import { viewTools } from "./panels/view-tools.js";
import { worldPanel } from "./panels/world.js";
import { startProject } from "./project/index.js";
import { start } from "../ui/start.js";
import { TOOLS } from "./tools.js";
import { byId } from "../ui/dom.js";
import { followViewpoint } from "./viewpoint.js";
import { Workbench } from "./workbench.js";

await start(async (canvas) => {
  const workbench = new Workbench(canvas);
  workbench.toolbox.fill(TOOLS);
  const places = {
    bar: [historyButtons, sidebarButton, helpButton],
    palette: [palette],
    tools: [cameraTools, viewTools],
    overlays: [caveat, legend],
    instruments: [instruments],
    notices: [busyNotice, taskNotice, irreversibleNotice, problemNotice, remarkNotice],
    panels: [
      toolPanel,
      terrainPanel,
      worldPanel,
      importPanel,
      tilesPanel,
      findingsPanel,
      environmentPanel,
      detailPanel,
    ],
    status: [readout, statistics],
  };
  for (const [id, parts] of Object.entries(places)) byId(id).append(...parts.map((part) => part(workbench)));
  acceptDrops(workbench);
  followViewpoint(workbench);
  await startProject(workbench);
});
