import { constants, cpSync, existsSync, mkdtempSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { remove, rename } from "../base/files.js";
import { childrenOf, privateFolder } from "../base/folders.js";
import { isProcessorOutput } from "../files/exclusions.js";
import { filesBelow } from "../files/listing.js";
import { textIn, type Mirror } from "../files/mirror.js";
import { withoutPlaces, withPlaces, type RepositoryCache } from "../files/repository-cache.js";
import type { CachedBuildModel } from "./cached-model.js";
import { seal, secretsOf, unseal, type Sealed } from "./sealed.js";

/** For each repository. */
const mostKept = 12;

/** The reports of a repository's builds, with what their tools wrote, for its other worktrees and branches. */
export class SharedBuildModels {
  constructor(
    private readonly shelf: RepositoryCache,
    private readonly mirror: Mirror,
  ) {}

  /**
   * Those that were made with the present values of their variables, the newest first. `copyFiles` puts into the mirror
   * what a run of the tool would.
   */
  *under(key: string): Generator<{ reading: CachedBuildModel; copyFiles: () => void }> {
    const { root } = this.mirror;
    for (const folder of this.all.filter((each) => textIn(each, "key") === key)) {
      const text = textIn(folder, "reading.json");
      const json = text && unseal(JSON.parse(text) as Sealed, process.env);
      if (!json) continue;
      yield {
        reading: JSON.parse(withPlaces(json, [root])) as CachedBuildModel,
        copyFiles: () => cpSync(join(folder, "files"), root, { recursive: true, mode: constants.COPYFILE_FICLONE }),
      };
    }
  }

  /** An entry appears whole, so daemons need no lock. */
  keep(key: string, reading: CachedBuildModel, runFolders: string): void {
    const { mirror } = this;
    const text = withoutPlaces(JSON.stringify(reading), [mirror.root]);
    // Any other path into the mirror lies above the root. Those of the run's own folder mean nothing once it is over.
    if (withoutPlaces(text, [runFolders]).includes(JSON.stringify(mirror.base).slice(1, -1))) return;
    const files = reading.outputs
      .flatMap((folder) => filesBelow(mirror, folder))
      .filter((path) => !mirror.files.has(path) || reading.filled.some((folder) => path.startsWith(`${folder}/`)))
      .filter((path) => !isProcessorOutput(path) && statSync(mirror.absolute(path)).isFile());
    // A generator may have written a variable's value. Very short ones occur in any file.
    const secrets = secretsOf(reading.variables, process.env).filter((secret) => secret.length > 3);
    const holdsSecret = (content: Buffer): boolean => secrets.some((secret) => content.includes(secret));
    if (secrets.length > 0 && files.some((path) => holdsSecret(readFileSync(mirror.absolute(path))))) return;
    const draft = mkdtempSync(join(privateFolder(this.shelf.pathOf()), "draft-"));
    privateFolder(join(draft, "files"));
    for (const path of files) {
      privateFolder(dirname(join(draft, "files", path)));
      cpSync(mirror.absolute(path), join(draft, "files", path), { mode: constants.COPYFILE_FICLONE });
    }
    writeFileSync(join(draft, "key"), key);
    writeFileSync(join(draft, "reading.json"), JSON.stringify(seal(text, reading.variables, process.env)));
    const target = join(privateFolder(this.shelf.pathOf("models")), `${Date.now()}-${process.pid}`);
    if (!existsSync(target)) rename(draft, target);
    for (const old of [draft, ...this.all.slice(mostKept)]) remove(old);
  }

  /** The newest first. */
  private get all(): string[] {
    return childrenOf(this.shelf.pathOf("models")).reverse();
  }
}
