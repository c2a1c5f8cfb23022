import { groupBy } from "../../../base/collections.js";
import { planUpgrade } from "../../dependencies/upgrade.js";
import type { Rewrite } from "../engine/rewrite.js";
import type { Proposal } from "../steps/step.js";

/** Edits the places that set a library's version. ../../dependencies/review.ts looks at the result. */
export function setVersion(rewrite: Rewrite, library: string, to: string): Promise<Proposal> {
  const { draft } = rewrite;
  const files = { ...draft.buildFiles, text: (path: string) => rewrite.text(path) };
  const { upgrade, edits } = planUpgrade(draft, files, library, to);
  for (const [path, inFile] of groupBy(edits, (edit) => edit.path)) rewrite.editBuildFile(path, inFile);
  return Promise.resolve({
    title: `Upgrade ${upgrade.library} from ${upgrade.from} to ${to}`,
    ifEmpty: `The version of ${upgrade.library} is ${to} already.`,
    keeps: "nothing",
    upgrades: [upgrade],
  });
}
