import { constants, cpSync, existsSync, mkdtempSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { remove, rename } from "../../base/files.js";
import { childrenOf, privateFolder } from "../../base/folders.js";
import { isProcessorOutput } from "../mirror/exclusions.js";
import { filesBelow } from "../mirror/listing.js";
import { textIn, type Mirror } from "../mirror/mirror.js";
import { withoutPlaces, withPlaces, type Shelf } from "../shelf.js";
import type { Report } from "./report.js";

interface Shared {
  inputs: string;
  report: Report;
  filled: string[];
}

/** For each repository. */
const mostKept = 12;

/** The reports of a repository's builds, with what their tools wrote, for its other worktrees and branches. */
export class SharedReadings {
  constructor(
    private readonly shelf: Shelf,
    private readonly mirror: Mirror,
  ) {}

  /** If one fits, a step that puts its files into the mirror and gives its report, as a run of the tool would. */
  find(key: string, fits: (reading: Shared) => boolean): (() => Promise<Report>) | undefined {
    for (const folder of this.all.filter((each) => textIn(each, "key") === key)) {
      const text = textIn(folder, "reading.json");
      const reading = text ? (JSON.parse(withPlaces(text, [this.mirror.root])) as Shared) : undefined;
      if (!reading || !fits(reading)) continue;
      return () => {
        cpSync(join(folder, "files"), this.mirror.root, { recursive: true, mode: constants.COPYFILE_FICLONE });
        return Promise.resolve(reading.report);
      };
    }
    return undefined;
  }

  /** An entry appears whole, so daemons need no lock. */
  keep(key: string, reading: Shared, runFolders: string): void {
    const { mirror } = this;
    const text = withoutPlaces(JSON.stringify(reading), [mirror.root]);
    // Any other path into the mirror lies above the root. Those of the run's own folder mean nothing once it is over.
    if (withoutPlaces(text, [runFolders]).includes(JSON.stringify(mirror.base).slice(1, -1))) return;
    const draft = mkdtempSync(join(privateFolder(this.shelf.pathOf()), "draft-"));
    const outputs = mirror.pathsAmong(reading.report.projects.map(({ buildDir }) => buildDir));
    privateFolder(join(draft, "files"));
    for (const path of outputs.flatMap((folder) => filesBelow(mirror, folder))) {
      const isTools = !mirror.files.has(path) || reading.filled.some((folder) => path.startsWith(`${folder}/`));
      if (!isTools || isProcessorOutput(path) || !statSync(mirror.absolute(path)).isFile()) continue;
      privateFolder(dirname(join(draft, "files", path)));
      cpSync(mirror.absolute(path), join(draft, "files", path), { mode: constants.COPYFILE_FICLONE });
    }
    writeFileSync(join(draft, "key"), key);
    writeFileSync(join(draft, "reading.json"), text);
    const target = join(privateFolder(this.shelf.pathOf("models")), `${Date.now()}-${process.pid}`);
    if (!existsSync(target)) rename(draft, target);
    for (const old of [draft, ...this.all.slice(mostKept)]) remove(old);
  }

  /** The newest first. */
  private get all(): string[] {
    return childrenOf(this.shelf.pathOf("models")).reverse();
  }
}
