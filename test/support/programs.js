// Tries changes on generated programs (program-text.js), and runs each program before and after. The changes are the
// actions that java_code_action lists at the marked places, and renames, moves, deletions and new signatures.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { javaFiles, read, scratch, snapshot, write } from "./files.js";
import { jdkTool } from "./javac.js";
import { programOf } from "./program-text.js";
import { seeded } from "./random.js";

/** What an action needs besides its name. */
function inputOf(action) {
  if (action === "move_method") return { to: "point" };
  if (/^(extract_interface|introduce_parameter_object)$/.test(action)) return { newName: "Made" };
  if (action === "override_methods") return { members: ["clone"] };
  if (action === "generate_delegates") return { members: ["title.isBlank"] };
  if (action === "extract_class") return { newName: "Made", members: ["size"] };
  return action.startsWith("extract_") ? { newName: "made" } : {};
}

/**
 * The actions that are listed at a place, as changes. A quick fix or a new toString is there to change what the code
 * does, so it `promises` nothing.
 */
export async function actionsAt(daemon, where, input = inputOf) {
  const { items = [] } = await daemon.ask("java_code_action", where);
  return items.map(({ action, group }) => ({
    kind: action.replace(/'(?!String|Message|for')[^']*'/g, "…"),
    promises: !group.startsWith("Fixes") && !/^generate_(to_string|equals_hash_code)$/.test(action),
    tool: "java_code_action",
    args: { ...where, action, ...input(action) },
  }));
}

function otherChanges({ pick }, places) {
  const names = places.filter(({ code }) => /^(?!for|try|switch|equals|instanceof|Main)\w+$/.test(code));
  const { file, line, character } = pick(names).span;
  const reshape = (name, ...parameters) => ["change_signature", { symbol: `Main#${name}`, parameters }];
  const inMain = ["K", "L", "spare", "one", "two", "locked"].map((name) => `Main#${name}`);
  const elsewhere = ["Early#NAME", "Early#count", "Early#label", "Late#ITEMS", "Late#SEEN", "Late#one"];
  const changes = [
    ["rename", { file, line, character, newName: pick(["fresh", "fresh", "fresh", "n", "size", "show"]) }],
    ["move", { symbol: pick(pick([inMain, elsewhere])), to: pick(["Other", "Other", "Early", "Late"]) }],
    ["move", { symbol: pick(["Main.Inner", "Main.Door"]), to: "made" }],
    ["safe_delete", { symbol: pick(["Main#spare", "Sub#twice", "Sub#sound", "Other"]) }],
    pick([
      reshape("two", { name: "q" }, { name: "p" }),
      reshape("first", { name: "p" }),
      reshape("one", { name: "k", type: "int", defaultValue: "0" }, { name: "p" }),
    ]),
  ];
  return changes.map(([kind, args]) => ({ kind, promises: true, tool: `java_${kind}`, args }));
}

/** Picks changes so that rare kinds get their turn. The kinds that depend most on their place get several. */
export function leastTried(changes, count, tried) {
  const weightOf = (kind) => (/^(inline|extract_method)$/.test(kind) ? 8 : /^(extract_[vcf]|move$)/.test(kind) ? 4 : 1);
  const load = ({ kind, promises }) => ((tried.get(kind) ?? 0) * (promises ? 1 : 8)) / weightOf(kind);
  const left = [...changes];
  return Array.from({ length: Math.min(count, left.length) }, () => {
    const next = left.reduce((best, each) => (load(each) < load(best) ? each : best));
    left.splice(left.indexOf(next), 1);
    tried.set(next.kind, (tried.get(next.kind) ?? 0) + 1);
    return next;
  });
}

/** What each program prints, all in one JVM. */
async function outputsOf(programs) {
  const folder = scratch("programs");
  programs.forEach((sources, index) => write(join(folder, `${index}`), sources));
  const runner = join(import.meta.dirname, "RunPrograms.java");
  await promisify(execFile)(jdkTool("java"), ["-XX:TieredStopAtLevel=1", runner, folder, `${programs.length}`]);
  return programs.map((_, index) => read(folder, `${index}/output`));
}

/**
 * Makes one change with `force`, so that a held one can be run too, and undoes it. The outcome says what would have
 * happened without: `applied`, `held` (a hazard) or `declined` (no edit, or one that does not compile).
 */
async function tryChange(daemon, { tool, args }) {
  const { root } = daemon;
  const before = JSON.stringify(snapshot(root));
  const { changeId, hazards, newErrors, diff, error } = await daemon.ask(tool, { ...args, apply: true, force: true });
  const outcome = !changeId || newErrors.length > 0 ? "declined" : hazards ? "held" : "applied";
  const sources = Object.fromEntries(javaFiles(root).map((path) => [path, read(root, path)]));
  if (changeId) await daemon.json("java_undo", { changeId });
  const reason = error?.message ?? newErrors[0]?.message ?? hazards?.join(" ");
  return { outcome, reason, diff, sources, isUndone: JSON.stringify(snapshot(root)) === before };
}

/** Tries `count` changes on the program of each seed. `tried` counts the kinds of change across calls. */
export async function tryPrograms(daemon, seeds, count, tried = new Map()) {
  const [results, programs] = [[], []];
  for (const seed of seeds) {
    const random = seeded(Math.imul(seed + 1, 2654435761) >>> 0);
    const { sources, places } = programOf(random);
    write(daemon.root, sources);
    const original = programs.push(sources) - 1;
    const [inRun, elsewhere] = [true, false].map((wanted) => places.filter(({ isInRun }) => isInRun === wanted));
    const offered = new Map();
    for (const { span } of [...random.sample(inRun, count / 3), ...random.sample(elsewhere, count / 6)]) {
      for (const change of [...(await actionsAt(daemon, span)), ...otherChanges(random, places)]) {
        // These do the same wherever in a class they are asked for.
        const isGeneral = /^(add|use|qualify|remove|generate|override|convert_to|extract_interface)(_|$)/.test(
          change.kind,
        );
        offered.set(isGeneral ? `${change.kind} ${span.file}` : JSON.stringify(change.args), change);
      }
    }
    for (const change of leastTried(random.sample([...offered.values()], offered.size), count, tried)) {
      const result = await tryChange(daemon, change);
      // A kind that is seldom possible would take the turns of others.
      if (result.outcome === "declined") tried.set(change.kind, tried.get(change.kind) + 1);
      const changed = result.outcome === "declined" ? original : programs.push(result.sources) - 1;
      results.push({ seed, ...change, ...result, original, changed });
    }
  }
  const outputs = await outputsOf(programs);
  return results.map((each) => ({ ...each, printsSame: outputs[each.original] === outputs[each.changed] }));
}
