// `npm run test:browser`: a flame graph in a real Chromium. CHROMIUM names the program.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { programsOnPath } from "../../dist/base/processes.js";
import { flameGraphPage } from "../../dist/run/profile/flame-graph.js";
import { install, scratch } from "./support.js";

const puppeteer = createRequire(install(["puppeteer-core@24.10.0"]))("puppeteer-core");
const hostile = `</script><img src=x onerror="document.title='run'">#<init>`;
const flame = (name, value, ...children) => ({ name, value, isOwn: true, children });
const root = flame("all", 100, flame("a.Slow#spin()", 70, flame("a.Slow#step()", 35)), flame(hostile, 30));
const file = join(scratch("page"), "graph.html");
writeFileSync(file, flameGraphPage(hostile, root));

const browser = await puppeteer.launch({
  executablePath: process.env.CHROMIUM ?? programsOnPath("chromium")[0],
  // Chromium's sandbox does not start for the root user.
  args: process.getuid?.() === 0 ? ["--no-sandbox"] : [],
});
try {
  const page = await browser.newPage();
  const [requests, errors] = [[], []];
  page.on("request", (request) => requests.push(request.url())).on("pageerror", (error) => errors.push(error));
  await page.goto(pathToFileURL(file).href);
  const frame = (name) => `::-p-xpath(//*[local-name()="g"][@name="${name}"]/*[local-name()="rect"])`;
  const hasShare = (name, share) =>
    page.waitForFunction(
      `Math.abs(document.querySelector('g[name="${name}"] rect').getBBox().width / document.body.clientWidth - ${share}) < 0.01`,
    );
  await hasShare("a.Slow#step()", 0.35);
  await page.click(frame("a.Slow#spin()"));
  await hasShare("a.Slow#step()", 0.5);
  await page.click("#reset");
  await hasShare("a.Slow#step()", 0.35);
  await page.type("#search", "STEP");
  assert.equal(await page.$eval("#details", (element) => element.textContent), "Found: 35.0%");
  assert.ok((await page.$eval("#chart", (element) => element.textContent)).includes(hostile));
  assert.deepEqual([await page.title(), await page.$("img")], [hostile, null]);
  assert.deepEqual([requests, errors], [[pathToFileURL(file).href], []]);
  console.log("ok    the flame graph zooms, searches, loads nothing and keeps names as text");
} finally {
  await browser.close();
}
