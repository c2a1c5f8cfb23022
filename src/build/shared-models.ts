import { constants, cpSync, existsSync, mkdtempSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { remove, rename } from "../base/files.js";
import { childrenOf, privateFolder } from "../base/folders.js";
import { isProcessorOutput } from "../files/exclusions.js";
import { textIn, type Mirror } from "../files/mirror.js";
import { withoutPlaces, withPlaces, type RepositoryCache } from "../files/repository-cache.js";
import type { CachedBuildModel } from "./cached-model.js";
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
    for (const folder of this.all.filter((each) => textIn(each, "key") === key)) {
      const text = textIn(folder, "reading.json");
      const json = text && unseal(JSON.parse(text) as Sealed, process.env);
      if (!json) continue;
      yield {
        model: JSON.parse(withPlaces(json, [root])) as CachedBuildModel,
        copyFiles: () => cpSync(join(folder, "files"), root, { recursive: true, mode: constants.COPYFILE_FICLONE }),
      };
    }
  }

  /** Stores a model. The entry appears by an atomic rename, so daemons need no lock. */
  keep(key: string, model: CachedBuildModel, runFolders: string): void {
    const { mirror } = this;
    const text = withoutPlaces(JSON.stringify(model), [mirror.root]);
    // A model with any other path into the mirror reaches above the root, and cannot be shared. Paths in the run's
    // scratch folder do not matter once the run is over.
    if (withoutPlaces(text, [runFolders]).includes(JSON.stringify(mirror.base).slice(1, -1))) return;
    const files = model.outputs
      .flatMap((folder) => mirror.pathsBelow(folder))
      .filter((path) => !mirror.files.has(path) || model.filled.some((folder) => path.startsWith(`${folder}/`)))
      .filter((path) => !isProcessorOutput(path) && statSync(mirror.absolute(path)).isFile());
    // Files that hold a variable's value are not shared. Very short values occur in any file, so they do not count.
    const secrets = secretsOf(model.variables, process.env).filter((secret) => secret.length > 3);
    const holdsSecret = (content: Buffer): boolean => secrets.some((secret) => content.includes(secret));
    if (secrets.length > 0 && files.some((path) => holdsSecret(readFileSync(mirror.absolute(path))))) return;
    const draft = mkdtempSync(join(privateFolder(this.repositoryCache.pathOf()), "draft-"));
    privateFolder(join(draft, "files"));
    for (const path of files) {
      privateFolder(dirname(join(draft, "files", path)));
      cpSync(mirror.absolute(path), join(draft, "files", path), { mode: constants.COPYFILE_FICLONE });
    }
    writeFileSync(join(draft, "key"), key);
    writeFileSync(join(draft, "reading.json"), JSON.stringify(seal(text, model.variables, process.env)));
    const target = join(privateFolder(this.repositoryCache.pathOf("models")), `${Date.now()}-${process.pid}`);
    if (!existsSync(target)) rename(draft, target);
    for (const old of [draft, ...this.all.slice(mostKept)]) remove(old);
  }

  /** The newest first. */
  private get all(): string[] {
    return childrenOf(this.repositoryCache.pathOf("models")).reverse();
  }
}
