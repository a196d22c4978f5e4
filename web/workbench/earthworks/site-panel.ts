/** Under each tool's own options: the volumes, and the site's settings. */
import type { TunnelResult } from "terrane/soil";
import { watchAll } from "../ui/signal.js";
import { button, select } from "../ui/controls.js";
import { element, fill, type Child } from "../ui/dom.js";
import { LENGTH, numberField } from "../ui/fields.js";
import { amount, length } from "../ui/format.js";
import { swatch } from "../ui/gallery.js";
import { booksOf, sectionsWith } from "./books.js";
import type { Earthworks } from "./earthworks.js";
import { squareResolution } from "./site.js";
import { soilColor } from "./soil-map.js";
import { SOIL_PROFILES, type ProfileName } from "./soils.js";
import type { ToolHost } from "../tools/tool.js";

function row(label: Child[], ...values: (number | undefined)[]): HTMLElement {
  const cells = values.map((value) => element("td", {}, value === undefined ? "" : amount(value)));
  return element("tr", {}, element("th", { scope: "row" }, ...label), ...cells);
}

function verdictOn({ stable, stability, limit, roof }: TunnelResult): string {
  if (stable && roof === 0) return "The tunnel stands.";
  if (stable) return `The tunnel stands, under ${length(roof)} of cover where it is weakest.`;
  const why =
    stability === Infinity
      ? "its roof has no cohesion"
      : `under ${length(roof)} of cover, the load is ${stability.toFixed(1)} times the cohesion, and the limit is ${limit}`;
  return `The tunnel caved in: ${why}. Tick "Lined", or bore through firmer soil.`;
}

export function sitePanel(host: ToolHost, works: Earthworks): HTMLElement {
  const { editing } = host;
  const [rows, news] = [element("tbody"), element("p", { className: "hint", role: "status" })];
  const head = element(
    "tr",
    {},
    element("td", {}, "m³"),
    ...["Stroke", "Site"].map((text) => element("th", { scope: "col" }, text)),
  );
  const table = element("table", { id: "volumes", ariaLabel: "Volumes" }, element("thead", {}, head), rows);
  const profiles = (Object.keys(SOIL_PROFILES) as ProfileName[]).map((name) => [name, name] as const);
  const fresh = element(
    "fieldset",
    {},
    select("Ground", works.link.profile, profiles),
    numberField("To rock, m", works.link.depth, LENGTH),
    element("p", { className: "hint" }, "The first stroke lays this soil on a site round it."),
  );
  const square = button("Make cells square", () => {
    const resolution = editing.asset && squareResolution(editing.asset);
    if (resolution)
      host.change("Make cells square", (editor) => "asset" in editor && editor.regrid({ resolution }));
  });
  const close = button(
    "Close the site",
    () => {
      host.change(
        "Close the site",
        (editor) =>
          "asset" in editor && editor.set({ soil: null, extraSections: sectionsWith(editor.asset) }),
      );
    },
    "Keeps the heights, and forgets the strata and tunnels",
  );

  watchAll([editing.settled, works.tally, works.fault], () => {
    const [{ asset }, tally] = [editing, works.tally.value];
    if (!asset) return;
    const { cut, fill: filled, swell, spoil } = booksOf(asset);
    fill(
      rows,
      row(["Cut"], tally?.cut, cut),
      row(["Fill"], tally?.fill, filled),
      row(["Cut less fill"], tally && tally.cut - tally.fill, cut - filled),
      swell > 0 && row(["Swell"], tally?.swell, swell),
      tally !== undefined && tally.slid > 0 && row(["Slid"], tally.slid, undefined),
      ...spoil.map(({ soil, loose }) => row([swatch(soilColor(soil)), `${soil} spoil`], undefined, loose)),
    );
    news.textContent = works.fault.value ?? (tally?.tunnel ? verdictOn(tally.tunnel) : "");
    table.hidden = !asset.soil && !tally;
    fresh.hidden = !table.hidden;
    close.hidden = !asset.soil;
    square.hidden = asset.soil !== undefined || !squareResolution(asset);
  });
  return element("div", { id: "site" }, news, table, fresh, square, close);
}
