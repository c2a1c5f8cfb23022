import { remove } from "../base/files.js";
import { isJava, isProcessorOutput } from "../files/exclusions.js";
import type { Mirror } from "../files/mirror.js";
import { isUnder } from "../files/source-roots.js";
import { stampOf, statOrNothing } from "../files/stamp.js";
import type { Sync } from "../files/sync.js";
import type { Leftovers } from "./inputs.js";
import type { BuildReport, Refusal } from "./invocation/report.js";

/**
 * Lets a build tool run its generators in the mirror, as in a clean build. What they write replaces what the user's own
 * build wrote in the same folders, and what they do to other files is undone.
 */
export async function generating<T extends { result: BuildReport | Refusal }>(
  mirror: Mirror,
  sync: Sync,
  buildFolder: string,
  last: Leftovers,
  ask: () => Promise<T>,
): Promise<T & { filled: string[] }> {
  const removed = sync.withdrawGenerated(buildFolder, last.filled);
  for (const folder of last.outputs) clear(mirror, folder);
  const stampAt = (path: string): string => stampOf(statOrNothing(mirror.absolute(path)));
  const stamps = new Map([...mirror.files.keys()].map((path) => [path, stampAt(path)]));
  let filled: string[] = [];
  try {
    const answer = await ask();
    const { result } = answer;
    if ("projects" in result) filled = filledBy(mirror, result);
    else {
      // The last good report stays in use, and with it what was generated for it.
      for (const [path, content] of removed) mirror.put(path, content, true);
      filled = last.filled;
    }
    return { ...answer, filled };
  } finally {
    for (const [path, stamp] of stamps) if (stampAt(path) !== stamp) sync.restore(path);
    sync.leaveToGenerators(filled);
    for (const path of filled.flatMap((folder) => mirror.pathsBelow(folder)).filter(isJava)) mirror.adopt(path, true);
    await sync.applyAroundStaged();
  }
}

/** Generators skip their work when they find their marker files. */
function clear(mirror: Mirror, folder: string): void {
  const isKept = (path: string): boolean => mirror.files.has(path) || isProcessorOutput(path);
  for (const path of mirror.pathsBelow(folder).filter((each) => !isKept(each))) {
    if (statOrNothing(mirror.absolute(path))?.isFile()) remove(mirror.absolute(path));
  }
}

function filledBy(mirror: Mirror, { projects }: BuildReport): string[] {
  const isNew = (path: string): boolean =>
    /\.(java|class)$/.test(path) && !mirror.files.has(path) && !isProcessorOutput(path);
  return projects.flatMap(({ buildDir, sets, descriptorRoot = "" }) => {
    const [output] = mirror.pathsAmong([buildDir]);
    const folders = sets.flatMap((set) => [...set.roots, ...(set.foreignOutputs ?? [set.output])]);
    return mirror
      .pathsAmong([...new Set([...folders, descriptorRoot])])
      .filter((folder) => output !== undefined && isUnder(output, folder) && mirror.pathsBelow(folder).some(isNew));
  });
}
