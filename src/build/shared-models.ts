import { constants, cpSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { textIn } from "../base/files.js";
import { privateFolder } from "../base/folders.js";
import { inJson } from "../base/json.js";
import { isProcessorOutput } from "../files/exclusions.js";
import type { Mirror } from "../files/mirror.js";
import { withoutPlaces, withPlaces, type RepositoryCache } from "../files/repository-cache.js";
import type { CachedBuildModel } from "./inputs.js";
import { seal, secretsOf, unseal, type Sealed } from "./sealed.js";

/** How many models are kept for each repository. */
const mostKept = 12;

/** The reports of a repository's builds, with what their tools wrote, for its other worktrees and branches. */
export class SharedBuildModels {
  constructor(
    private readonly repositoryCache: RepositoryCache,
    private readonly mirror: Mirror,
  ) {}

  /**
   * The models under this key that were made with the present values of their variables, the newest first. `copyFiles`
   * puts into the mirror what a run of the tool would.
   */
  *under(key: string): Generator<{ model: CachedBuildModel; copyFiles: () => void }> {
    const { root } = this.mirror;
    for (const folder of this.repositoryCache.entries("models").filter((each) => textIn(each, "key") === key)) {
      const text = textIn(folder, "model.json");
      const json = text && unseal(JSON.parse(text) as Sealed, process.env);
      if (!json) continue;
      yield {
        model: JSON.parse(withPlaces(json, [root])) as CachedBuildModel,
        copyFiles: () => cpSync(join(folder, "files"), root, { recursive: true, mode: constants.COPYFILE_FICLONE }),
      };
    }
  }

  async keep(key: string, model: CachedBuildModel, runFolders: string): Promise<void> {
    const { mirror } = this;
    const text = withoutPlaces(JSON.stringify(model), [mirror.root]);
    // A model with any other path into the mirror reaches above the root, and cannot be shared. Paths in the run's
    // scratch folder do not matter once the run is over.
    if (withoutPlaces(text, [runFolders]).includes(inJson(mirror.base))) return;
    const files = model.outputs
      .flatMap((folder) => mirror.pathsBelow(folder))
      .filter((path) => !mirror.files.has(path) || model.filled.some((folder) => path.startsWith(`${folder}/`)))
      .filter((path) => !isProcessorOutput(path) && statSync(mirror.absolute(path)).isFile());
    // Files that hold a variable's value are not shared. Very short values occur in any file, so they do not count.
    const secrets = secretsOf(model.variables, process.env).filter((secret) => secret.length > 3);
    const holdsSecret = (content: Buffer): boolean => secrets.some((secret) => content.includes(secret));
    if (secrets.length > 0 && files.some((path) => holdsSecret(readFileSync(mirror.absolute(path))))) return;
    await this.repositoryCache.publish("models", mostKept, (folder) => {
      const copies = privateFolder(join(folder, "files"));
      for (const path of files) cpSync(mirror.absolute(path), join(copies, path), { mode: constants.COPYFILE_FICLONE });
      writeFileSync(join(folder, "key"), key);
      writeFileSync(join(folder, "model.json"), JSON.stringify(seal(text, model.variables, process.env)));
    });
  }
}
