// Finds unused code in two phases. First the compiler binds the workspace in batches and counts the uses of every
// declaration in scope (census.ts). Then each file's declarations are classified (verdicts.ts): one without a use is
// certainly unused unless something else may reach it, such as a framework, a string or a resource (evidence.ts). When
// the time is up, the result holds a cursor to continue from.
import { Failure } from "../../base/errors.js";
import type { Binder } from "../../session/resolver.js";
import type { Sources } from "../../session/sources.js";
import type { Call } from "../../session/state/call.js";
import type { Workspace } from "../../session/workspace.js";
import { compareRanges } from "../symbols/findings.js";
import { Census } from "./census.js";
import { gatherEvidence, type Evidence } from "./evidence.js";
import { unusedIn, verdicts, type Unused } from "./verdicts.js";

export interface Sweep {
  /** The file or folder, relative to the root. */
  scope: string;
  /** The most certain first. */
  unused: Unused[];
  swept: number;
  /** The files that are left when the time ran out. The first is the cursor to go on from. */
  remaining: string[];
  isOver: boolean;
}

/** After this long, the search releases the workspace to the calls that wait to sync. */
const turnMs = 250;

/**
 * Searches in short turns, each on a freshly synced view. An edit to code between two turns starts the search over, so
 * that no result mixes two states of the code. Other files are read once.
 */
export async function sweep(
  workspace: Workspace,
  call: Call,
  { path, cursor = "", seconds }: { path: string | undefined; cursor: string | undefined; seconds: number },
): Promise<Sweep> {
  let deadline: number | undefined;
  let begun: { code: object; state: Sweep; evidence: Evidence } | undefined;
  const turn = async (view: Binder): Promise<Sweep> => {
    const scope = path === undefined ? "" : view.existingPath(path);
    if (begun?.code !== view.codeState) {
      const state = view.remember(`unused ${scope}\0${cursor}`, () => begin(view, scope, cursor));
      begun = { state, evidence: gatherEvidence(view, censusOf(view, scope)), code: view.codeState };
    }
    const { state, evidence } = begun;
    const { census } = evidence;
    deadline ??= performance.now() + seconds * 1000;
    const turnEnd = performance.now() + turnMs;
    if (census.pending.length > 0) {
      call.progress(`${census.pending.length} files left to bind`);
      await census.advance(view);
      // If time runs out here, the cursor stays where it is, and the next call goes on counting uses.
      return { ...state, isOver: census.pending.length > 0 && performance.now() > deadline };
    }
    for (let file; !state.isOver && (file = state.remaining[0]);) {
      call.progress(`swept ${state.swept} of ${state.swept + state.remaining.length} files`);
      const found = await unusedIn(view, evidence, file);
      // A second caller may have done this file meanwhile.
      if (state.remaining[0] !== file || state.isOver) continue;
      state.unused.push(...found);
      state.remaining.shift();
      state.swept++;
      state.isOver = state.remaining.length === 0 || performance.now() > deadline;
      if (performance.now() > turnEnd) break;
    }
    return state;
  };
  for (;;) {
    const state = await workspace.use("bindings", call, turn);
    if (!state.isOver) continue;
    state.unused.sort((a, b) => verdicts.indexOf(a.verdict) - verdicts.indexOf(b.verdict) || compareRanges(a, b));
    return state;
  }
}

/** The last count of uses, which is kept until the code changes. */
const censuses = new WeakMap<object, { scope: string; census: Census }>();

function censusOf(view: Sources, scope: string): Census {
  if (censuses.get(view.codeState)?.scope !== scope)
    censuses.set(view.codeState, { scope, census: new Census(view, filesIn(view, scope)) });
  return censuses.get(view.codeState)!.census;
}

function filesIn(view: Sources, scope: string): string[] {
  return view.sources.filter((path) => scope === "" || `${path}/`.startsWith(`${scope}/`));
}

function begin(view: Sources, scope: string, cursor: string): Sweep {
  const files = filesIn(view, scope);
  if (files.length === 0 && scope !== "")
    throw new Failure("file_not_covered", `${scope} holds no compiled Java file.`);
  const remaining = files.filter((path) => path >= cursor);
  return { scope, unused: [], swept: 0, remaining, isOver: remaining.length === 0 };
}
