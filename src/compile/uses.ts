/**
 * Asks javac where compiled files use the types and members of jars, and what they use that is deprecated. That takes
 * an analysis of its own, so it is done on request. The answer for a file is kept until the file is compiled again.
 */
import iconv from "iconv-lite";
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { fileURLToPath } from "node:url";
import type { Position } from "vscode-languageserver-protocol";
import { processorKindOf } from "../build/processors.js";
import type { SourceSet } from "../build/source-set.js";
import { Document } from "../files/document.js";
import type { Assignment } from "./assignments.js";
import type { CompileContext } from "./context.js";
import type { MemberFacts, UseFactKind } from "./facts.js";
import { invocationOf, type Invocation } from "./invocation.js";
import { descriptorAmong } from "./module-path.js";
import { CompilerFailed } from "./resident.js";
import { foldersOf } from "./set-state.js";
import type { Unit } from "./units.js";

export interface UsedMember extends MemberFacts {
  /** Absent for a member of the JDK or of the project. */
  jar: string | undefined;
  /** Its parameters in the class file. */
  erasure?: string[];
}

export interface MemberUse {
  path: string;
  member: UsedMember;
  kind: UseFactKind;
  /** Zero-based, like the first and the last line of the statement or header around it. */
  at: Position;
  lines: [number, number];
  /** That of the name at `at`. */
  length: number;
}

export interface SetUses {
  set: SourceSet;
  uses: MemberUse[];
  /** Why some are missing. */
  failure?: string | undefined;
}

export type UnitChoice = (unit: Unit, path: string) => boolean;

const known = new WeakMap<Unit, MemberUse[]>();

/** Files are analysed so many at a time, which bounds javac's memory. */
const batchFiles = 400;

export async function usesIn(context: CompileContext, picks: UnitChoice): Promise<SetUses[]> {
  const found: SetUses[] = [];
  for (const [id, { units, key }] of context.states) {
    const assignment = context.assignments.get(id)!;
    const { set } = assignment;
    if (set.other) continue;
    const picked = [...units].filter(([path, unit]) => !unit.syntax && picks(unit, path));
    const open = picked.filter(([, unit]) => !known.has(unit));
    let failure: string | undefined;
    try {
      for (let start = 0; start < open.length; start += batchFiles)
        await analyse(context, assignment, key, open.slice(start, start + batchFiles));
    } catch (error) {
      if (!(error instanceof CompilerFailed)) throw error;
      failure = error.message;
    }
    found.push({ set, failure, uses: picked.flatMap(([, unit]) => known.get(unit) ?? []) });
  }
  return found;
}

/** The compile's own invocation, with warnings of deprecations and without the processors and plugins that only add files or checks. */
function forAnalysis(invocation: Invocation): Invocation {
  const { option, processorPath, processorKey, key } = invocation;
  const kinds = processorPath.map(processorKindOf);
  const hasLombok = kinds.includes("lombok") && !option.includes("-proc:none");
  const isDropped = (each: string, index: number): boolean =>
    /^-(nowarn|Xlint|Xplugin|Xdoclint|proc:|processor$|A)/.test(each) || option[index - 1] === "-processor";
  const options = [...option.filter((each, index) => !isDropped(each, index)), "-Xlint:deprecation"];
  if (!hasLombok) return { ...invocation, option: [...options, "-proc:none"] };
  if (!kinds.includes("generator")) return { ...invocation, option: options };
  const lombok = processorPath.filter((_, index) => kinds[index] === "lombok");
  return {
    ...invocation,
    option: options,
    processorPath: lombok,
    key: `${key} uses`,
    processorKey: `${processorKey} uses`,
  };
}

async function analyse(
  context: CompileContext,
  assignment: Assignment,
  key: string,
  units: [string, Unit][],
): Promise<void> {
  const { set } = assignment;
  const { generated } = foldersOf(context.folder, set.id);
  const fileOf = ([path, unit]: [string, Unit]): string =>
    unit.isGenerated ? join(generated, posix.relative(set.generatedSources, path)) : context.snapshot.absolute(path);
  const descriptor = descriptorAmong(assignment);
  const file = [...new Set([...units.map(fileOf), ...(descriptor ? [context.snapshot.absolute(descriptor)] : [])])];
  const invocation = forAnalysis(await invocationOf(context, assignment, key));
  const answer = await (await context.serverFor(set)).uses({ ...invocation, file, stale: [] });
  const members = answer.members.map((each) => ({ ...each, jar: each.jar && fileURLToPath(each.jar) }));
  for (const entry of units) {
    const [path, unit] = entry;
    // javac counts a byte order mark, and our positions do not.
    const whole = iconv.decode(readFileSync(fileOf(entry)), set.encoding, { stripBOM: false });
    const document = new Document({ path, uri: "", publicUri: "" }, whole.replace(/^\uFEFF/, ""));
    const positionAt = (offset: number): Position =>
      document.positionAt(Math.max(offset - (whole.length - document.text.length), 0));
    const uses = (answer.uses[fileOf(entry)] ?? []).map(([member, kind, at, from, to]): MemberUse => ({
      path,
      member: members[member]!,
      kind,
      // The caret of a warning stands on the dot before a member.
      at: positionAt(whole[at] === "." ? at + 1 : at),
      length: /^[.:]?([\p{ID_Continue}$]*)/u.exec(whole.slice(at, at + 200))![1]!.length,
      lines: [positionAt(from).line, positionAt(to).line],
    }));
    known.set(unit, uses);
  }
}
