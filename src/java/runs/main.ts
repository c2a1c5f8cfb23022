import { Failure } from "../../base/errors.js";
import { nearNames } from "../../base/near-names.js";
import { some } from "../../base/words.js";
import { wholeBuild } from "../../build/launch.js";
import type { MainRunRequest } from "../../run/context/run.js";
import type { RunnableProject } from "../../run/plans/runnable-project.js";
import type { ClassesView } from "../../session/view.js";
import { declaredNamed } from "../symbols/declared-names.js";
import { ambiguity } from "../symbols/lookup.js";
import { symbolOf } from "../symbols/naming.js";
import { binaryNameOf, isInOtherLanguage, otherDeclaredNamed } from "../symbols/other-code.js";
import type { Declared } from "../symbols/source.js";
import { abbreviates, lastSegment, parseSymbolName } from "../symbols/symbol-name.js";
import { requireRunnable, unknownBuild, warnOfDifferences } from "./runnable.js";

/** The class whose `main` a caller means, and how the build would run it. Without a name, the project's only one. */
export async function chooseMain(
  view: ClassesView,
  { launches }: RunnableProject,
  symbol: string | undefined,
): Promise<Pick<MainRunRequest, "launch" | "main">> {
  const programs = [...declaredNamed(view, "members", "main"), ...(await otherDeclaredNamed(view, "members", ["main"]))]
    .filter(
      ({ declaration: { kind, parameters = [] } }) =>
        kind === "method" && /^((java\.lang\.)?String(\[\]|\.\.\.))?$/.test(parameters.map(({ type }) => type).join()),
    )
    // Scala's `object Main` is a class Main$, beside which a class Main has the static method.
    .filter((each) => !isInOtherLanguage(each) || each.declaration.modifiers.includes("static"))
    .map(({ document, declaration }): Declared => ({ document, declaration: declaration.parent! }));
  const declared = symbol === undefined ? onlyOne(view, programs) : named(view, programs, symbol);
  const { document } = declared;
  const ids = view.project.setsAround(document.path).map(({ id }) => id);
  const launch = launches.find(({ tests, own }) => !tests && own.some((id) => ids.includes(id)));
  if (!launch) {
    const unasked = launches.find(({ tests }) => tests?.task === wholeBuild)?.failure;
    const lack = `The build has no class path to run ${document.path} on.${unasked ? ` A run lacks ${unasked}.` : ""}`;
    throw new Failure("run_failed", unknownBuild(view) ?? view.translate(lack));
  }
  await requireRunnable(view, [launch]);
  warnOfDifferences(view, launch.differences, "The program runs");
  return {
    launch,
    main: binaryNameOf(declared),
  };
}

function onlyOne(view: ClassesView, programs: Declared[]): Declared {
  const inMain = programs.filter(({ document }) => !view.project.isTest(document.path));
  if (inMain.length === 1) return inMain[0]!;
  const choice =
    programs.length > 0 ? `Give symbol, one of ${some(programs.map(symbolOf), 10)}.` : "No class has a main method.";
  throw new Failure("invalid_arguments", choice);
}

function named(view: ClassesView, programs: Declared[], symbol: string): Declared {
  const { path, member = "main" } = parseSymbolName(symbol);
  const name = path.replace(/\.main$/, "").replaceAll("$", ".");
  const types = declaredNamed(view, "types", lastSegment(name)).filter((each) => abbreviates(name, symbolOf(each)));
  const declaring = programs.filter((each) => abbreviates(name, symbolOf(each)));
  // A class may inherit its main method.
  const found = declaring.length > 0 ? declaring : types.filter(({ declaration }) => declaration.supertypes.length > 0);
  if (member === "main" && new Set(found.map(symbolOf)).size > 1) throw ambiguity(symbol, found);
  if (member === "main" && found[0]) return found[0];
  const near = nearNames(
    lastSegment(name),
    programs.map(({ declaration }) => declaration.name),
    3,
  );
  const others = near.length > 0 ? near : programs.map(symbolOf);
  const hint = others.length > 0 ? ` These have one: ${some(others)}.` : "";
  throw new Failure("symbol_not_found", `${symbol} is no class with a main method.${hint}`);
}
