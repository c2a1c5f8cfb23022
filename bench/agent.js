// What an agent's whole job costs with this product and with grep and Maven, and what a hook costs.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { main, newHome } from "../test/support/daemon.js";
import { commitAll, edit, scratch } from "../test/support/files.js";
import { plainCorpus } from "./corpus.js";
import { checkouts, freshCopy } from "./verdicts/checkouts.js";

/** Each job has a planted bug, a rename, a new parameter and a question for callers. */
const jobs = {
  "commons-cli": {
    bug: { file: "org/apache/commons/cli/Util.java", right: "substring(2)", wrong: "substring(1 + 0)" },
    test: "UtilTest",
    method: "Util#stripLeadingHyphens",
    rename: ["Options#hasShortOption", "hasShort"],
    parameter: ["Util#stripLeadingAndTrailingQuotes", "str"],
    callers: "Options#getMatchingOptions",
  },
  jsoup: {
    bug: { file: "org/jsoup/internal/StringUtil.java", right: "!isDigit(string", wrong: "isDigit( string" },
    test: "StringUtilTest",
    method: "StringUtil#isNumeric",
    rename: ["StringUtil#normaliseWhitespace", "collapseWhitespace"],
    parameter: ["StringUtil#isActuallyWhitespace", "c"],
    callers: "Normalizer#lowerCase",
  },
};

const nameOf = (symbol) => symbol.split("#")[1];
const fix = ({ file, right, wrong }) => `sed -i 's/${wrong}/${right}/' src/main/java/${file}`;

/** Each command with the exit code that it must have. The hook follows every command that may change a file. */
function ourCommands({ bug, test, method, rename, parameter, callers }) {
  const call = "java-lsp-mcp call";
  const parameters = JSON.stringify([{ name: parameter[1] }, { name: "mode", type: "int", defaultValue: "0" }]);
  return [
    [`${call} test ${test}`, /^1 failed/m],
    [`${call} source '${method}'`],
    [fix(bug)],
    [`${call} rename '${rename[0]}' newName=${rename[1]} apply`],
    [`${call} change_signature '${parameter[0]}' parameters='${parameters}' apply`],
    [`${call} call_hierarchy '${callers}' depth=1`],
    [`${call} test waitSeconds=250`, /^\d+ passed/m],
  ].map(([line, expected]) => [`${line} && ${hookLine("PostToolUse")}`, expected]);
}

/** One Maven run checks all three changes, and `-q` and `tail` keep its output short. */
function theirCommands({ bug, test, method, rename, parameter, callers }, args) {
  const maven = (words) =>
    `mvn -B -o -q ${args.join(" ")} test ${words} > ../log 2>&1; echo "exit $?"; tail -20 ../log`;
  const [old, extended] = [nameOf(rename[0]), nameOf(parameter[0])];
  const declaration = `s/(static \\w+ ${extended}\\([^)]*)\\)/\\1, int mode)/; t`;
  const calls = `s/([ .(]${extended}\\(("([^"\\\\]|\\\\.)*"|\\w+))\\)/\\1, 0)/`;
  const everywhere = (word, script) => `grep -rlw --include=*.java ${word} src | xargs sed -i -E '${script}'`;
  return [
    [maven(`-Dtest=${test}`), /^exit 1/],
    [`grep -n -A12 ' ${nameOf(method)}(' src/main/java/${bug.file}`],
    [fix(bug)],
    [`grep -rnE --include=*.java 'public .* ${old}\\(' src && ${everywhere(old, `s/\\b${old}\\b/${rename[1]}/g`)}`],
    [`grep -rn --include=*.java '[ .(]${extended}(' src && ${everywhere(extended, `${declaration}; ${calls}`)}`],
    [`grep -rn --include=*.java '\\b${nameOf(callers)}(' src`],
    [maven(""), /^exit 0/],
  ];
}

function hookLine(name) {
  return `echo '${JSON.stringify({ hook_event_name: name, session_id: "bench", cwd: "." })}' | java-lsp-mcp hook claude`;
}

/** A shell in a project, with the product on its PATH and a new home for it. */
function shellIn(cwd, base = process.env) {
  const bin = scratch("bin");
  chmodSync(main, 0o755);
  symlinkSync(main, join(bin, "java-lsp-mcp"));
  const env = { ...base, PATH: bin + delimiter + base.PATH, JAVA_LSP_MCP_HOME: newHome() };
  return (line, expected = /^/) => {
    const began = performance.now();
    const { status, stdout } = spawnSync("sh", ["-c", `{ ${line}; } 2>&1`], { cwd, env, encoding: "utf8" });
    assert.ok(status === 0 && expected.test(stdout), `${line}\n${stdout}`);
    return { ms: performance.now() - began, bytes: Buffer.byteLength(stdout) };
  };
}

function replay(sh, commands) {
  const total = { ms: 0, bytes: 0 };
  for (const [line, expected] of commands) {
    const { ms, bytes } = sh(line, expected);
    console.error(`  ${Math.round(ms)} ms, ${bytes} B: ${line.slice(0, 70)}`);
    Object.assign(total, { ms: total.ms + ms, bytes: total.bytes + bytes });
  }
  return total;
}

/** BENCH_CORPUS names a folder with checkouts of commons-cli and jsoup. */
export async function agentJobs(results) {
  if (!process.env.BENCH_CORPUS) return console.error("Skipped: BENCH_CORPUS is not set.");
  for (const checkout of checkouts(process.env.BENCH_CORPUS, Object.keys(jobs))) {
    const job = jobs[checkout.name];
    const [ours, theirs] = [0, 1].map(() => {
      const root = freshCopy(checkout);
      edit(root, `src/main/java/${job.bug.file}`, job.bug.right, job.bug.wrong);
      return shellIn(commitAll(root), checkout.env);
    });
    const byMaven = replay(theirs, theirCommands(job, checkout.args));
    try {
      ours(hookLine("SessionStart"));
      await delay(20_000);
      const byUs = replay(ours, ourCommands(job));
      const about = { other: "grep and Maven", target: 3 };
      results.add(`Five tasks on ${checkout.name}`, { ...about, unit: "ms" }, byUs.ms, byMaven.ms);
      results.add(`Their output on ${checkout.name}`, { ...about, unit: "B" }, byUs.bytes, byMaven.bytes);
    } finally {
      ours("java-lsp-mcp stop");
    }
  }
}

export async function hooks(results) {
  const sh = shellIn(plainCorpus());
  try {
    sh(`${hookLine("SessionStart")} && java-lsp-mcp check && java-lsp-mcp call hover String`);
    // The daemon's work when idle should not count.
    await delay(20_000);
    for (let round = 0; round < 30; round++) {
      const { ms } = sh(hookLine("PostToolUse"), /^$/);
      results.add("A hook with no change on disk", { unit: "ms", other: "the limit", target: 1 }, ms, 100);
    }
  } finally {
    sh("java-lsp-mcp stop");
  }
}
