// Builds and starts a Spring Boot application with SpringProbe.java on its class path, and compares the two answers.
import { execFileSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { read, scratch, write } from "../../test/support/files.js";
import { Tally, allItems, maven, rowsOf, tool } from "./common.js";

export function prepare(root) {
  maven(root, ["compile", "dependency:build-classpath", "-DincludeScope=runtime", "-Dmdep.outputFile=target/cp.txt"]);
  const probe = write(scratch("probe"), {
    "META-INF/spring.factories": "org.springframework.context.ApplicationListener=probe.SpringProbe\n",
  });
  const jars = read(root, "target/cp.txt")
    .trim()
    .split(delimiter)
    .filter((jar) => !/devtools|docker-compose/.test(jar));
  const classPath = [join(root, "target/classes"), probe, ...jars].join(delimiter);
  execFileSync(tool("javac"), [
    "-proc:none",
    "-cp",
    classPath,
    "-d",
    probe,
    new URL("SpringProbe.java", import.meta.url).pathname,
  ]);
  return { probe, classPath };
}

export async function compare(root, application, daemon, { probe, classPath }) {
  const tally = new Tally();
  const everything = await allItems(daemon, "java_beans");
  const main = everything.items.find(({ kind }) => kind === "@SpringBootApplication").symbol;
  for (const args of application.starts) {
    const options = ["-XX:TieredStopAtLevel=1", `-Dprobe.file=${join(probe, "lists")}`, "-cp", classPath];
    const loopback = ["--server.address=127.0.0.1", "--server.port=0"];
    execFileSync(tool("java"), [...options, main, ...loopback, ...args], {
      cwd: root,
      maxBuffer: 2 ** 28,
      timeout: 280_000,
    });
    const rows = rowsOf(read(probe, "lists"));
    const profile = rows("profile").join() || "default";
    const beans = await allItems(daemon, "java_beans", { profile });
    const running = new Set(rows("bean").flat());
    const isSure = ({ conditions }) => conditions.length === 0;
    tally.lists("beans", running, beans, ({ name }) => name, isSure);

    const endpoints = await allItems(daemon, "java_endpoints");
    const routes = { ...endpoints, items: endpoints.items.filter(({ http }) => http) };
    const nameOf = ({ symbol }) => symbol.replace(/\(.*/, "");
    const theirs = new Set(rows("route").map((cells) => cells.join(" ")));
    tally.lists("routes", theirs, routes, (each) => `${each.method} ${each.route} ${nameOf(each)}`, isSure);
    for (const [method, path, handler] of rows("request")) {
      const { items } = await daemon.json("java_endpoints", { request: `${method} ${path}` });
      const index = items.map(nameOf).indexOf(handler);
      const isRight = index >= 0 && items.slice(0, index).every((each) => !isSure(each) || each.demands.length > 0);
      tally.check("requests", isRight, `${method} ${path} reaches ${handler}, not ${items.map(nameOf)}`);
    }

    // The container knows which beans a bean depends on, but not through which field or parameter.
    for (const name of running) {
      const got = rows("injection").flatMap(([bean, other]) => (bean === name && running.has(other) ? other : []));
      const own = beans.items.filter((each) => each.name === name);
      if (own[0]?.kind.endsWith("repository")) continue;
      const points = own.flatMap(({ injects }) => injects);
      const claims = points.flatMap(({ mode, beans: names }) => {
        const present = names.filter((each) => running.has(each));
        return present.map((other) => ({
          other,
          isSure: own.length === 1 && (mode === "all" || (mode !== "lazy" && present.length === 1)),
        }));
      });
      const answer = { items: claims, warnings: beans.warnings };
      tally.lists(
        "injections",
        new Set(got.map((other) => `${other} into ${name}`)),
        answer,
        ({ other }) => `${other} into ${name}`,
        (each) => each.isSure,
      );
    }
  }
  return tally;
}
