const SVG = "http://www.w3.org/2000/svg";

/** @param data Of a path, which is stroked in the text's colour in a box of 24 by 24. */
export function icon(data: string): SVGElement {
  const [svg, path] = [document.createElementNS(SVG, "svg"), document.createElementNS(SVG, "path")];
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.classList.add("icon");
  svg.ariaHidden = "true";
  path.setAttribute("d", data);
  svg.append(path);
  return svg;
}
