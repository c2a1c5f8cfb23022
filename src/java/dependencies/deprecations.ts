/** The uses of deprecated types and members that javac warns of, grouped by member, with what its Javadoc advises. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { compareText, groupBy } from "../../base/collections.js";
import { count } from "../../base/words.js";
import { sourcesBeside } from "../../build/artifacts.js";
import { graphsOf, idOf, librariesByJar } from "../../build/dependencies/graph.js";
import type { SourceSet } from "../../build/source-set.js";
import type { MemberUse, UsedMember } from "../../compile/uses.js";
import { isUnder } from "../../files/source-roots.js";
import type { ClassesView } from "../../session/view.js";
import { adviceIn, adviceInArchive, sourcePathOf, type Advice } from "./javadoc.js";
import { keyOfMember, symbolOfMember } from "./names.js";
import { distinctPlaces, isDeprecation } from "./uses.js";

export interface Deprecation extends Partial<Advice> {
  symbol: string;
  /** group:artifact:version. Absent for the project's and the JDK's. */
  library: string | undefined;
  isForRemoval: boolean;
  uses: MemberUse[];
}

/** `scope` is a file or a folder, or empty for the whole project. Those with the most uses come first. */
export async function deprecationsIn(view: ClassesView, scope: string): Promise<Deprecation[]> {
  // Nobody can act on a warning in generated code.
  const isOwn = (path: string): boolean => view.files.get(path)?.generated === false;
  const bySet = await view.memberUses((_unit, path) => isUnder(scope || ".", path) && isOwn(path));
  const { problems, caveats } = await view.compileResult();
  const errors = problems.filter(({ severity }) => severity === "error").length;
  if (errors > 0)
    view.warn("code_has_errors", `Uses may be missed, since the project has ${count(errors, "compile error")}.`);
  for (const caveat of caveats) view.warn("not_compiled", caveat);
  if (view.project.modules.some(({ kind }) => kind === "eclipse"))
    view.warn(
      "partial_answer",
      "Eclipse projects are left out, since javac does not compile them. severity=warning lists theirs.",
    );
  const found = bySet.flatMap(({ set, uses }) =>
    uses.filter(({ kind }) => isDeprecation(kind)).map((use) => ({ set, use })),
  );
  const groups = [...groupBy(found, ({ use }) => keyOfMember(use.member)).values()];
  const advice = await adviceOn(
    view,
    groups.map(([first]) => ({ set: first!.set, member: first!.use.member })),
  );
  const libraries = librariesByJar(graphsOf(view.project.plan.model));
  return groups
    .map((group): Deprecation => {
      const { member, kind } = group[0]!.use;
      const library = libraries.get(member.jar ?? "");
      const uses = distinctPlaces(group.map(({ use }) => use));
      return {
        ...advice.get(member),
        symbol: symbolOfMember(member),
        library: library && idOf(library),
        isForRemoval: kind === "forRemoval",
        uses,
      };
    })
    .sort((a, b) => b.uses.length - a.uses.length || compareText(a.symbol, b.symbol));
}

async function adviceOn(
  view: ClassesView,
  all: { set: SourceSet; member: UsedMember }[],
): Promise<Map<UsedMember, Advice>> {
  const graphs = graphsOf(view.project.plan.model);
  const libraries = librariesByJar(graphs);
  const archives = new Map<string, string>();
  for (const [build, own] of groupBy(graphs, (graph) => graph.build)) {
    const jars = new Set(all.flatMap(({ member }) => (librariesByJar(own).has(member.jar ?? "") ? member.jar! : [])));
    const sources = await view.artifacts.sourcesOf(
      build,
      [...jars].map((jar) => libraries.get(jar)!),
    );
    for (const jar of jars) if (sources.has(libraries.get(jar)!)) archives.set(jar, sources.get(libraries.get(jar)!)!);
  }
  const found = new Map<UsedMember, Advice>();
  const archiveOf = ({ set, member }: (typeof all)[number]): string | undefined => {
    if (member.jar) return archives.get(member.jar) ?? sourcesBeside(member.jar);
    const path = view.sources.find((each) => `/${each}`.endsWith(`/${sourcePathOf(member.type)}`));
    if (path === undefined)
      return [join(set.jdk.home, "lib", "src.zip"), join(set.jdk.home, "src.zip")].find(existsSync);
    const advice = adviceIn(view.document(path), member, (name) =>
      view.files.has(path.replace(/[^/]*$/, () => `${name}.java`)),
    );
    if (advice) found.set(member, advice);
    return undefined;
  };
  for (const [archive, group] of groupBy(all, archiveOf)) {
    const members = group.map(({ member }) => member);
    for (const [member, advice] of archive ? await adviceInArchive(archive, members) : []) found.set(member, advice);
  }
  return found;
}
