import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

/** A method with all that ran below it. */
export interface Flame {
  name: string;
  value: number;
  isOwn: boolean;
  children: Flame[];
}

function libraryFile(library: string, path: string): string {
  return readFileSync(join(createRequire(import.meta.url).resolve(library), "..", "..", "dist", path), "utf8");
}

const style = `
body { margin: 12px; font: 14px system-ui, sans-serif }
header { display: flex; gap: 8px; align-items: center }
h1 { font-size: 16px; margin: 0 auto 0 0 }
#details { min-height: 1.5em; margin: 8px 0; overflow-wrap: anywhere }`;

const script = `
const { title, root } = JSON.parse(document.getElementById("data").textContent);
const [details, search] = ["details", "search"].map((id) => document.getElementById(id));
const share = (value) => (100 * value / root.value).toFixed(1) + "%";
document.title = document.querySelector("h1").textContent = title;
const chart = flamegraph.default()
  .width(document.body.clientWidth).inverted(true).transitionDuration(0).minFrameSize(1)
  .sort((a, b) => b.value - a.value)
  .setLabelHandler((node) => node.data.name + " " + share(node.data.value))
  .setColorMapper((node) => (node.highlight ? "#d77ee8" : node.data.isOwn ? "#f6a04d" : "#c3d0dc"))
  .setSearchMatch((node, term) => term !== "" && node.data.name.toLowerCase().includes(term.toLowerCase()))
  .setSearchHandler((found, sum) => (details.textContent = search.value && "Found: " + share(sum)))
  .setDetailsHandler((text) => text && (details.textContent = text));
d3.select("#chart").datum(root).call(chart);
search.oninput = () => chart.search(search.value);
document.getElementById("reset").onclick = () => chart.resetZoom();`;

/** A self-contained page. Names are embedded only as JSON and shown only as text, so they cannot inject markup. */
export function flameGraphPage(title: string, root: Flame): string {
  const data = JSON.stringify({ title, root }).replaceAll("<", "\\u003c");
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Flame graph</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<style>${libraryFile("d3-flame-graph", "d3-flamegraph.css")}${style}</style>
<header><h1></h1><input id="search" type="search" placeholder="Search" aria-label="Search"><button id="reset">Reset zoom</button></header>
<p id="details">Click a method to zoom. The project's code is orange.</p><div id="chart"></div>
<script type="application/json" id="data">${data}</script>
<!-- Drawn by d3 (ISC licence) and d3-flame-graph (Apache-2.0). -->
<script>${libraryFile("d3", "d3.min.js")}</script>
<script>${libraryFile("d3-flame-graph", "d3-flamegraph.umd.min.js")}</script>
<script>${script}</script>
</html>`;
}
