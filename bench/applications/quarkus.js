// Builds and starts a Quarkus application with QuarkusProbe.java among its sources, and compares the two answers.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { read, scratch, write } from "../../test/support/files.js";
import { Tally, allItems, maven, rowsOf, tool } from "./common.js";

const settings = "src/main/resources/application.properties";

/** The probe goes into a copy, so that our answers are about the application alone. */
export function prepare(root, application) {
  const copy = scratch("probed");
  cpSync(root, copy, { recursive: true });
  write(copy, {
    "src/main/java/probe/QuarkusProbe.java": readFileSync(new URL("QuarkusProbe.java", import.meta.url), "utf8"),
    [settings]: [read(copy, settings), "quarkus.arc.remove-unused-beans=false", ...application.properties].join("\n"),
  });
  maven(copy, ["package", "-Dmaven.test.skip", "-Dquarkus.analytics.disabled=true"]);
  return copy;
}

export async function compare(root, application, daemon, copy) {
  const options = [
    "-XX:TieredStopAtLevel=1",
    "-Dquarkus.http.host=127.0.0.1",
    "-Dquarkus.http.port=0",
    `-Dprobe.package=${application.package}`,
  ];
  const child = spawn(tool("java"), [...options, "-jar", "target/quarkus-app/quarkus-run.jar"], { cwd: copy });
  const ended = once(child, "close");
  try {
    let output = "";
    const base = await new Promise((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr])
        stream.on("data", (text) => {
          const found = /Listening on: (http:\/\/127\.0\.0\.1:\d+)/.exec((output += text));
          if (found) resolve(found[1]);
        });
      ended.then(() => reject(new Error(`The application ended: ${output}`)));
    });
    const rows = rowsOf(await (await fetch(`${base}/probe`)).text());
    const tally = new Tally();
    const isSure = ({ conditions }) => conditions.length === 0;
    const endpoints = await allItems(daemon, "java_endpoints");
    const routes = { ...endpoints, items: endpoints.items.filter(({ http }) => http) };
    const nameOf = ({ type, symbol }) => type + /#[^(]*/.exec(symbol)[0];
    tally.lists("routes", new Set(rows("handler").flat()), routes, nameOf, isSure);
    for (const { method, route, demands } of routes.items) {
      const path = route.replace(/\{.*?\}+/g, "7");
      const type = demands.find((each) => each.startsWith("consumes="))?.replace(/^consumes=|,.*/g, "");
      const reached = (await fetch(base + path, { method, headers: type ? { "content-type": type } : {} })).headers.get(
        "handler",
      );
      const { items } = await daemon.json("java_endpoints", { request: `${method} ${path}` });
      tally.check(
        "requests",
        nameOf(items[0]) === reached,
        `${method} ${path} reaches ${reached}, not ${items.map(nameOf)}`,
      );
    }
    const beans = await allItems(daemon, "java_beans", { profile: "prod" });
    const running = new Set(rows("bean").flat());
    tally.lists("beans", running, beans, ({ type }) => type, isSure);
    const typeNamed = (name) => beans.items.find((each) => each.name === name).type;
    const claims = beans.items.flatMap(({ type, injects }) =>
      injects.flatMap((point) => point.beans.map((name) => `${typeNamed(name)} into ${type}`)),
    );
    const got = rows("injection").flatMap(([bean, other]) => (running.has(other) ? `${other} into ${bean}` : []));
    tally.lists("injections", new Set(got), { items: claims, warnings: beans.warnings }, String, () => true);
    return tally;
  } finally {
    child.kill();
    await ended;
  }
}
