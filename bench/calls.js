// Calls to a daemon that is already running.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { startDaemon } from "../test/support/daemon.js";
import { edit, javaFiles, read, write } from "../test/support/files.js";
import { startOracle } from "../test/support/stored-bindings.js";
import { untilReady } from "./contestants.js";
import { manyFiles, mavenCorpus, plainCorpus } from "./corpus.js";
import { shellMs, timed } from "./measure.js";

/** Breaks and mends a class that nothing depends on, and asks for the errors each time. */
export async function edits(results, rounds) {
  const row = results.declare("Edit a leaf class, get the workspace's errors", {
    unit: "ms",
    other: "mvn -o compile",
    target: 30,
  });
  const limit = results.declare("The same edit", { unit: "ms", other: "the limit", target: 1 });
  const wide = results.declare("Edit a signature that 50 files use", {
    unit: "ms",
    other: "mvn -o compile",
    target: 10,
  });
  const filtered = results.declare("Filtered references, after an edit", { unit: "ms", other: "the limit", target: 1 });
  const pattern = results.declare("java_search, after an edit", { unit: "ms", other: "the limit", target: 1 });
  const again = results.declare("The same references again", { unit: "ms", other: "the first call", target: 10 });
  const next = results.declare("The next page of references", { unit: "ms", other: "the first call", target: 10 });
  const root = mavenCorpus();
  const leaf = "src/main/java/org/apache/commons/lang3/BitField.java";
  const original = read(root, leaf);
  const hub = (parameters) =>
    `package hub;\npublic class Hub { public static int size(${parameters}) { return 0; } }\n`;
  write(root, { "src/main/java/hub/Hub.java": hub("") });
  for (const path of dependents(root))
    write(root, { [path]: read(root, path).replace(/}\s*$/, "class User { int size = hub.Hub.size(); }\n}\n") });
  execFileSync("mvn", ["-q", "compile"], { cwd: root });
  const daemon = await startDaemon(root);
  try {
    assert.equal((await daemon.json("java_diagnostics")).totalItems, 0);
    await untilReady(daemon);
    for (let round = 0; round < rounds * 4; round++) {
      const isBroken = round % 2 === 0;
      write(root, { [leaf]: original.replace(/}\s*$/, `int added${round} = ${isBroken ? '""' : round};\n}\n`) });
      const errors = await timed(() => daemon.json("java_diagnostics"));
      assert.equal(errors.value.totalItems, Number(isBroken));
      const maven = await timed(() => spawnSync("mvn", ["-q", "-o", "compile"], { cwd: root }).status);
      assert.equal(maven.value, Number(isBroken));
      row.ours.push(errors.ms);
      row.theirs.push(maven.ms);
      limit.ours.push(errors.ms);
      limit.theirs.push(150);

      const ask = (offset) =>
        timed(() => daemon.text("java_references", { symbol: "StringUtils#isEmpty(CharSequence)", offset }));
      const [first, repeated, second] = [await ask(0), await ask(0), await ask(50)];
      assert.equal(repeated.value, first.value);
      assert.notEqual(second.value, first.value);
      for (const [each, most, tool, args] of [
        [filtered, 500, "java_references", { symbol: "StringUtils#EMPTY", access: "read" }],
        [pattern, 2000, "java_search", { pattern: "$s.length() == 0", where: { $s: "CharSequence" } }],
      ]) {
        const { ms, value } = await timed(() => daemon.json(tool, args));
        assert.ok(value.totalItems > 0);
        each.ours.push(ms);
        each.theirs.push(most);
      }
      for (const [each, { ms }] of [
        [again, repeated],
        [next, second],
      ]) {
        each.ours.push(ms);
        each.theirs.push(first.ms);
      }
    }
    for (let round = 0; round < rounds * 2; round++) {
      const isBroken = round % 2 === 0;
      write(root, { "src/main/java/hub/Hub.java": hub(isBroken ? "int scale" : "") });
      const errors = await timed(() => daemon.json("java_diagnostics"));
      assert.equal(errors.value.totalItems, isBroken ? 50 : 0);
      const maven = await timed(() => spawnSync("mvn", ["-q", "-o", "compile"], { cwd: root }).status);
      assert.equal(maven.value, Number(isBroken));
      wide.ours.push(errors.ms);
      wide.theirs.push(maven.ms);
    }
  } finally {
    await daemon.stop();
  }
}

/** References after an edit inside a method, beside a daemon that stores no bindings, and the preview of a rename. */
export async function questions(results, rounds) {
  const root = plainCorpus();
  const symbol = "StringUtils#isEmpty(CharSequence)";
  const [daemon, plain] = await Promise.all([startDaemon(root), startOracle(root)]);
  const ask = (asked) => timed(() => asked.text("java_references", { symbol }));
  try {
    for (const each of [daemon, plain]) assert.equal((await each.json("java_diagnostics")).totalItems, 0);
    await Promise.all([ask(plain), untilReady(daemon)]);
    // The first file lacks the name, and the second has a use in the edited method.
    for (const [file, code, where] of [
      ["BitField", "return holder & ~mask;", "elsewhere"],
      ["CharSetUtils", "if (StringUtils.isEmpty(str) || deepEmpty(set)) {", "that has a use"],
    ]) {
      const path = `src/org/apache/commons/lang3/${file}.java`;
      for (let round = -1; round < rounds * 4; round++) {
        edit(root, path, code, `Integer.signum(${round}); ${code}`);
        const [mine, theirs] = [await ask(daemon), await ask(plain)];
        assert.equal(mine.value, theirs.value);
        const about = { unit: "ms", other: "no stored bindings", target: 8 };
        if (round >= 0) results.add(`98 references after an edit in a method ${where}`, about, mine.ms, theirs.ms);
        await untilReady(daemon);
      }
    }
    await plain.stop();
    for (let round = -1; round < rounds * 3; round++) {
      const preview = await timed(() => daemon.json("java_rename", { symbol, newName: `isVoid${round + 1}` }));
      assert.deepEqual([preview.value.newErrors, preview.value.hazards], [[], undefined]);
      const about = { unit: "ms", other: "the limit", target: 1 };
      if (round >= 0) results.add("Preview of a rename with 98 uses", about, preview.ms, 1800);
      await daemon.json("java_diagnostics");
    }
  } finally {
    await Promise.all([daemon.stop(), plain.stop()]);
  }
}

/** Fifty classes of ordinary size, spread evenly over the project. */
function dependents(root) {
  const classes = javaFiles(root).filter(
    (path) =>
      /^public (final )?class/m.test(read(root, path)) && !path.endsWith("BitField.java") && !path.includes("hub/"),
  );
  return Array.from({ length: 50 }, (_, n) => classes[Math.floor((n * classes.length) / 50)]);
}

/** An outline needs no LSP request, so its whole time is our own cost: HTTP, MCP, the freshness check and the text. */
export async function overhead(results, rounds) {
  for (const count of [300, 30_000]) {
    const name = `Our cost per call, ${count.toLocaleString("en")} unchanged files`;
    const row = results.declare(name, { unit: "ms", other: "git status", target: 1 });
    const root = manyFiles(count);
    const daemon = await startDaemon(root);
    try {
      assert.equal((await daemon.json("java_diagnostics")).totalItems, 0);
      await untilReady(daemon);
      await delay(3000);
      for (let round = 0; round < rounds * 20; round++) {
        const call = await timed(() => daemon.text("java_document_symbols", { file: "src/m0/p0/C1.java" }));
        assert.match(call.value, /int value/);
        row.ours.push(call.ms);
        row.theirs.push(shellMs("git status --porcelain", root));
      }
    } finally {
      await daemon.stop();
    }
  }
}
