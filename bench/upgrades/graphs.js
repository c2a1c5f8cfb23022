// `node bench/upgrades/graphs.js PROJECT ...` compares the libraries that java_dependencies knows with the output of
// `mvn dependency:tree` or `gradle dependencies`: each one's version and scope, and who brings it.
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { startDaemon } from "../../test/support/daemon.js";
import { copyOf } from "../../test/support/files.js";
import { useScratch } from "../measure.js";
import { run } from "../verdicts/command.js";

async function outputOf(program, args, cwd) {
  const { code, output } = await run(program, args, { cwd, env: process.env });
  if (code !== 0) throw new Error(`${program} failed: ${output.slice(-2000)}`);
  return output;
}

/** Each is `{ module, name, version, scope, parent }`. A declared library has no parent. */
async function mavenTree(root) {
  const goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:tree";
  const [nodes, stack] = [[], []];
  let module;
  for (const line of (await outputOf("mvn", ["-B", goal], root)).split("\n")) {
    module = /:tree .* @ (\S+) ---/.exec(line)?.[1] ?? module;
    const [, indent, id] = /^\[INFO\] ((?:[| ] {2})*)[+\\]- (\S+)/.exec(line) ?? [];
    if (!id) continue;
    const parts = id.split(":");
    const [name, version, depth] = [parts.slice(0, 2).join(":"), parts.at(-2), indent.length / 3];
    stack[depth] = name;
    nodes.push({ module, name, version, scope: parts.at(-1), parent: stack[depth - 1] });
  }
  return nodes;
}

async function gradleTree(root, modules) {
  const tasks = modules.map(({ folder }) => `${folder === "." ? "" : `:${folder.replaceAll("/", ":")}`}:dependencies`);
  const [nodes, stack] = [[], []];
  let [index, isClassPath] = [-1, false];
  for (const line of (await outputOf("gradle", ["--no-daemon", "-q", ...tasks], root)).split("\n")) {
    if (/^(Root project|Project) '/.test(line)) index++;
    if (/^\w+( - |$)/.test(line)) isClassPath = /^(test)?(compile|runtime)Classpath\b/i.test(line);
    const [, indent, rest] = /^((?:[| ] {4})*)[+\\]--- (.*)/.exec(line) ?? [];
    if (!rest || !isClassPath || rest.endsWith("(c)")) continue;
    const [, name, asked, chosen] = /^([^:\s]+:[^:\s]+)(?::(\{.*\}|\S+))?(?: -> (\S+))?/.exec(rest) ?? [];
    const depth = indent.length / 5;
    stack[depth] = name ?? "a module";
    if (name) nodes.push({ module: modules[index].name, name, version: chosen ?? asked, parent: stack[depth - 1] });
  }
  return nodes;
}

useScratch("java-lsp-mcp-graphs");
for (const given of process.argv.slice(2)) {
  const root = copyOf(resolve(given));
  const daemon = await startDaemon(root, { env: { JAVA_LSP_MCP_STORE_BINDINGS: "false" } });
  try {
    const ours = (await daemon.json("java_dependencies", { library: "*", limit: 1000 })).items;
    const { modules } = await daemon.json("java_status");
    const theirs = existsSync(join(root, "pom.xml")) ? await mavenTree(root) : await gradleTree(root, modules);
    const isSame = (item, { module, name, version, scope = item.scope }) =>
      item.modules.includes(module) && item.library === name && item.version === version && item.scope === scope;
    const isBroughtBy = ({ askedBy }, { module, parent }) =>
      parent === "a module" || askedBy.some((id) => (parent ? `${id}:`.startsWith(`${parent}:`) : id === module));
    const compiled = theirs.filter(({ module }) => modules.some(({ name }) => name === module));
    const lacking = compiled.filter((node) => !ours.some((item) => isSame(item, node) && isBroughtBy(item, node)));
    const surplus = ours
      .filter(({ isModule }) => !isModule)
      .flatMap((item) => item.modules.map((module) => ({ ...item, modules: [module] })))
      .filter((item) => !compiled.some((node) => isSame(item, node)));
    const libraries = new Set(compiled.map(({ module, name, version }) => `${module} ${name} ${version}`)).size;
    console.log(
      `${basename(given)}: ${libraries} libraries in ${modules.length} modules, ${lacking.length} lacking, ${surplus.length} surplus`,
    );
    for (const each of [...lacking, ...surplus].slice(0, 10)) console.log(`  ${JSON.stringify(each).slice(0, 300)}`);
  } finally {
    await daemon.stop();
  }
}
