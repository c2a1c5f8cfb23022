// Compares `check` and `test --all` with the builds of projects that have Kotlin, Groovy or Scala beside Java: clean, and
// after seeded edits on both sides. It also times how soon each reports an error in the other language.
// It takes a folder of checkouts, which bench/verdicts/checkouts.js describes. Of the settings there it reads `tool`, `jdk`,
// `path`, `env`, `editsFrom` and `edits`, here the number of edits of each kind (default 2).
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { languageOf } from "../dist/files/languages.js";
import { git, read, repository, scratch } from "../test/support/files.js";
import { seeded } from "../test/support/random.js";
import { median, useScratch } from "./measure.js";
import { checkouts, freshCopy } from "./verdicts/checkouts.js";
import { run } from "./verdicts/command.js";
import { applyEdit, describeEdit } from "./verdicts/edits.js";

const [folder, ...names] = process.argv.slice(2);
if (!folder) {
  console.error("Usage: npm run bench:languages -- <folder> [names...]");
  process.exit(2);
}

/** A class with an unknown supertype in the other language, and a renamed Java class that the other language uses. */
function editsOf({ root, editsFrom, settings }) {
  const { sample } = seeded(29);
  const bytes = (path) => readFileSync(join(root, path), "latin1");
  const paths = git(root, "ls-files")
    .split("\n")
    .filter((path) => editsFrom.some((from) => path.startsWith(from)) && /(^|\/)src\//.test(path));
  const others = paths.filter((path) => languageOf(path) && !path.includes("/resources/"));
  const broken = sample(others, settings.edits ?? 2).map((path) => {
    const insert = `\nclass Seeded ${languageOf(path) === "Kotlin" ? ": Missing()" : "extends Missing {}"}\n`;
    return { kind: "an unknown class", path, start: bytes(path).length, removed: "", insert };
  });
  const called = new Set(others.flatMap((path) => bytes(path).match(/\w+(?=\()/g) ?? []));
  const java = paths.filter((path) => path.endsWith(".java"));
  const counts = new Map();
  for (const word of java.flatMap((path) => bytes(path).match(/\w+/g) ?? []))
    counts.set(word, (counts.get(word) ?? 0) + 1);
  const methods = java.flatMap((path) =>
    [...bytes(path).matchAll(/public [\w<>[\], .]+ (\w+)(?=\()/dg)]
      .filter(([, name]) => called.has(name) && counts.get(name) === 1)
      .map(({ indices, 1: name }) => ({
        kind: `${name} renamed`,
        path,
        start: indices[1][0],
        removed: name,
        insert: `${name}Now`,
      })),
  );
  return [...broken, ...sample(methods, settings.edits ?? 2)];
}

function countsIn(root) {
  const reports = readdirSync(root, { recursive: true }).filter((path) =>
    /(surefire-reports|test-results\/test)\/TEST-.*\.xml$/.test(path),
  );
  const cases = reports.flatMap((path) =>
    read(root, path)
      .replace(/<!\[CDATA\[.*?\]\]>/gs, "")
      .split("<testcase ")
      .slice(1),
  );
  const [failed, skipped] = [/<(failure|error)\b/, /<skipped\b/].map(
    (mark) => cases.filter((each) => mark.test(each)).length,
  );
  return `${cases.length - failed - skipped} passed, ${failed} failed`;
}

async function compare(checkout) {
  const { name, tool, env } = checkout;
  const [built, root] = [freshCopy(checkout), freshCopy(checkout)];
  const build = (goal) =>
    tool === "maven"
      ? run("mvn", ["-B", "-ntp", "-Dmaven.test.failure.ignore", goal === "test" ? "test" : "test-compile"], {
          cwd: built,
          env,
        })
      : run("gradle", ["--no-daemon", "--continue", "-Pkotlin.compiler.execution.strategy=in-process", goal], {
          cwd: built,
          env,
        });
  const own = { ...env, JAVA_LSP_MCP_HOME: process.env.JAVA_LSP_MCP_HOME ?? scratch("home") };
  const product = (...args) =>
    run(process.execPath, [join(repository, "dist/main.js"), ...args], { cwd: root, env: own });
  const report = (what, agrees, details) => {
    console.log(`${name}: ${what}: ${agrees ? "agree" : `DISAGREE\n${details}`}`);
    if (!agrees) process.exitCode = 1;
  };
  try {
    const first = await product("check");
    report("clean", first.code === 0, first.output);
    const ours = await product("test", "--all");
    const theirs = await build("test");
    if (theirs.code !== 0 && countsIn(built).startsWith("0 passed"))
      throw new Error(`The build of ${name} gives no verdict:\n${theirs.output.slice(-1500)}`);
    const [passed, failed] = ["passed", "failed"].map(
      (word) => new RegExp(`(\\d+) ${word}`).exec(ours.output)?.[1] ?? 0,
    );
    const expected = countsIn(built);
    report(
      `tests (${expected})`,
      expected === `${passed} passed, ${failed} failed` && ours.code < 2,
      `${ours.output.slice(-2000)}\n${theirs.output.slice(-2000)}`,
    );
    console.log(`  ${ours.output.trim().split("\n").slice(0, 3).join("\n  ")}`);
    const times = [];
    for (const edit of editsOf(checkout)) {
      const reverts = [built, root].map((copy) => applyEdit(copy, edit));
      const [check, verdict] = [await product("check", "--all"), await build("testClasses")];
      for (const revert of reverts) revert();
      // GMavenPlus would keep the stub of the class that is gone.
      git(built, "clean", "-fdxq", "--", "*/Seeded.*");
      // The build may find an error of Groovy's first in the Java stub that it makes of that file.
      const places = verdict.output.matchAll(
        /^(?!.*\bwarning:|.*groovy-stubs|\[WARN|w: ).*?([\w-]+\.(?:kt|groovy|scala|java)):? ?[:([ ](\d+)/gm,
      );
      const missed =
        verdict.code === 0 ? [] : [...places].filter(([, file, line]) => !check.stdout.includes(`/${file}:${line}:`));
      const agrees = check.code === Math.min(verdict.code, 1) && missed.length === 0;
      report(
        `${describeEdit(edit)} (exit ${check.code}, ${check.ms} ms; the build ${verdict.ms} ms)`,
        agrees,
        `${check.output}\n${verdict.output.slice(-3000)}`,
      );
      if (languageOf(edit.path)) times.push([check.ms, verdict.ms]);
      const again = await product("check");
      if (again.code !== 0) report("after the edit was taken back", false, again.output);
    }
    const [oursMs, theirsMs] = [0, 1].map((side) => median(times.map((pair) => pair[side])));
    if (times.length > 0)
      console.log(`${name}: an error in the other language takes ${oursMs} ms, and ${theirsMs} ms from the build`);
  } finally {
    await product("stop");
    for (const copy of [built, root]) rmSync(dirname(copy), { recursive: true, force: true, maxRetries: 3 });
  }
}

useScratch("languages");
for (const checkout of checkouts(resolve(process.env.INIT_CWD ?? ".", folder), names)) await compare(checkout);
