import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { isCallable, isType, lineage } from "../../src/java/syntax/declaration.js";
import { parseOutline } from "../../src/java/syntax/parser.js";
import { startDaemon } from "../support/daemon.js";
import { javaFiles, read, scratch, snapshot } from "../support/files.js";
import { jdkTool } from "../support/javac.js";
import { hasMaven, lang3 } from "../support/lang3.js";
import { isLong } from "../support/long.js";
import { seeded } from "../support/random.js";

/** How each of the first rounds must end. The last two move a field that reads a system property, and drop a parameter in use. */
const outcomes = ["applied", "applied", "applied", "applied", "refused", "would_break_build"];
const rounds = Number(process.env.REFACTORING_ROUNDS ?? outcomes.length);

/** It must not block: this thread would miss that the daemon closes an idle connection. */
async function javacComplaints(root) {
  const args = [
    "-J-XX:TieredStopAtLevel=1",
    "-nowarn",
    "-encoding",
    "UTF-8",
    "-d",
    scratch("classes"),
    ...javaFiles(root),
  ];
  const { stderr, code } = await promisify(execFile)(jdkTool("javac"), args, { cwd: root }).catch((error) => error);
  expect([undefined, 1]).toContain(code);
  return stderr;
}

/** Each named declaration outside code, with a way to point at it. */
function declarationsIn(root) {
  return javaFiles(root).flatMap((file) => {
    const text = read(root, file);
    const { all, packageName } = parseOutline(text);
    const named = all.filter((each) => each.name && lineage(each.parent).every((outer) => isType(outer) && outer.name));
    return named.map((each) => {
      const above = text.slice(0, each.nameStart).split("\n");
      return { ...each, packageName, at: { file, line: above.length, character: above.at(-1).length + 1 } };
    });
  });
}

/** Renames, moves and signature changes in turn. Some are meant to go wrong: a taken name, a parameter in use. */
function changeOf(all, round) {
  const { pick, below } = seeded(Math.imul(round + 1, 2654435761) >>> 0);
  const types = all.filter((each) => isType(each) && !each.parent);
  const members = all.filter(({ kind }) => kind === "method" || kind === "field");
  if (round % 3 === 0) {
    const target = pick(pick([types, members, members]));
    const neighbour = pick(target.parent?.children.filter(({ name }) => name) ?? types).name;
    return [target, "java_rename", { newName: below(4) === 0 ? neighbour : `${target.name}Renamed` }];
  }
  if (round % 3 === 1) {
    const other = pick(types.filter(({ kind }) => kind === "class"));
    if (below(2) === 0) return [pick(types), "java_move", { to: pick([other.packageName, "org.example.moved"]) }];
    const statics = members.filter(({ modifiers }) => modifiers.includes("static"));
    return [pick(statics), "java_move", { to: `${other.packageName}.${other.name}` }];
  }
  const target = pick(all.filter((each) => isCallable(each) && each.parameters.length > 0));
  const kept = target.parameters.map(({ name }) => ({ name }));
  const wanted = pick([
    { parameters: [{ name: "added", type: "long", defaultValue: "0L" }, ...kept] },
    { parameters: [...kept.toReversed(), { name: "added", type: "java.util.UUID", defaultValue: "null" }] },
    { parameters: [{ name: "renamed", oldName: kept[0].name }, ...kept.slice(1)] },
    { parameters: kept.slice(1) },
    { visibility: target.modifiers.includes("public") ? "package" : "public" },
  ]);
  return [target, "java_change_signature", wanted];
}

describe.skipIf(!isLong || !hasMaven)("seeded changes to commons-lang3 (needs Maven to fetch it)", () => {
  const refusals = [];
  let daemon, all, original;
  beforeAll(async () => {
    const root = lang3();
    [all, original] = [declarationsIn(root), snapshot(root)];
    daemon = await startDaemon(root);
  });
  afterAll(async () => {
    await daemon.stop();
    if (process.env.REFACTORING_ROUNDS)
      console.log([`${refusals.length} of ${rounds} refused`, ...refusals].join("\n"));
  });

  test("a moved type gets the imports that jdtls forgets", async () => {
    const { newErrors, diff } = await daemon.json("java_move", { symbol: "EnumUtils", to: "org.example.moved" });
    expect(newErrors).toEqual([]);
    expect(diff).toContain("+import org.apache.commons.lang3.SystemProperties;");
  });

  test.for([...Array(rounds).keys()])("change %i compiles or is rightly refused, and is undone", async (round) => {
    const [target, tool, wanted] = changeOf(all, round);
    const args = { ...target.at, ...wanted, apply: true };
    const what = `${round} ${tool} ${target.name} ${JSON.stringify(args)}`;
    let result = await daemon.ask(tool, args);
    const { error } = result;
    if (round < outcomes.length) expect(error?.type ?? "applied", `${what}: ${error?.message}`).toBe(outcomes[round]);
    if (error) {
      refusals.push(`${what}\n  ${error.type}: ${error.message.split("\n").slice(0, 3).join(" ").slice(0, 500)}`);
      expect(["would_break_build", "refused"], `${what}: ${error.message}`).toContain(error.type);
      expect(snapshot(daemon.root), what).toEqual(original);
      if (error.type === "refused") return;
      // javac must agree that it breaks the build.
      result = await daemon.json(tool, { ...args, force: true });
    }
    const errors = await javacComplaints(daemon.root);
    await daemon.json("java_undo", { changeId: result.changeId });
    expect(errors.includes(": error:"), `${what}: ${error?.message ?? errors}`).toBe(error !== undefined);
    expect(snapshot(daemon.root), what).toEqual(original);
  });
});
