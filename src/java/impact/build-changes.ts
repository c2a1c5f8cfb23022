/** What the changed build files do to the libraries and the Java level. The build tool reads the base's files to tell. */
import { uniqueBy } from "../../base/collections.js";
import { clip } from "../../base/words.js";
import { graphsOf, movesBetween, type Move } from "../../build/dependencies/graph.js";
import { isBuildFile } from "../../files/builds.js";
import { changedSince } from "../../files/revisions.js";
import type { Draft } from "../../session/draft.js";
import type { Contents } from "../../session/staged-files.js";
import type { ClassesView } from "../../session/view.js";
import { newProblemIn } from "../dependencies/upgrade.js";

export interface BuildChanges {
  libraries: Move[];
  levels: { sourceSet: string; from: number; to: number }[];
}

const configuresBuild =
  /\.(xml|gradle|kts|toml|properties|config|lockfile)$|(^|\/)(buildSrc|build-logic)\/.*\.(kt|groovy)$/;

export function configuresTheBuild(view: Pick<ClassesView, "isBuildInput">, path: string): boolean {
  return configuresBuild.test(path) && view.isBuildInput(path);
}

/** Stages the base's build files. If the base cannot be imported, it warns, stages nothing and gives undefined. */
export async function stageBaseBuild(draft: Draft, base: string | undefined): Promise<BuildChanges | undefined> {
  const contents = new Map<string, Buffer | null>();
  // The build file of a module that is gone is no input now, but the base needs it.
  for (const { path, before } of await changedSince(draft.root, base))
    if (isBuildFile(path) || configuresTheBuild(draft, path)) contents.set(path, (await before()) ?? null);
  const present: Contents = new Map([...contents.keys()].map((path) => [path, draft.bytes(path)]));
  await draft.stage(contents);
  const [old, now] = [(await draft.stagedProject()).plan.model, draft.project.plan.model];
  const problem = newProblemIn(old, now) ?? newProblemIn(now, old);
  if (problem !== undefined) {
    draft.warn("partial_answer", `The libraries could not be compared with the base's. ${clip(problem, 400)}`);
    await draft.stage(present);
    return undefined;
  }
  const levels = now.sets.flatMap(({ id, module, level: to }) => {
    const from = old.sets.find((set) => set.id === id)?.level ?? to;
    return from === to ? [] : { sourceSet: id, module, from, to };
  });
  return {
    libraries: movesBetween(graphsOf(old), graphsOf(now)),
    levels: uniqueBy(levels, ({ module, from, to }) => `${module} ${from} ${to}`).map(({ sourceSet, from, to }) => ({
      sourceSet,
      from,
      to,
    })),
  };
}
