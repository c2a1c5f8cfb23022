import { realpathSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../../base/config.js";
import { privateFolder, rootCache, rootState } from "../../base/folders.js";
import { chooseJdks, type Jdks } from "../../base/jdks.js";
import type { Logger } from "../../base/log.js";
import { Warnings } from "../../base/warnings.js";
import { BuildModelCache } from "../../build/model-cache.js";
import { Baseline } from "../../compile/baseline.js";
import { IncrementalCompiler } from "../../compile/incremental-compiler.js";
import { Mirror } from "../../files/mirror.js";
import { RepositoryCache } from "../../files/repository-cache.js";
import { Sync } from "../../files/sync.js";
import { DataFolder } from "../../jdtls/data-folder.js";
import { pin } from "../../jdtls/pin.js";
import { Runs } from "../../run/runs.js";
import { Artifacts } from "./artifacts.js";
import { BindingFiles } from "./binding-files.js";
import { DeclarationIndex } from "./declarations.js";

/**
 * Puts together what belongs to one root and outlives restarts of jdtls. Only the workspace and the start of a session
 * see all of it. Everything else declares the parts that it uses.
 */
export class RootState {
  readonly jdks: Jdks;
  /** Can be cleared at any time. */
  readonly cacheFolder: string;
  readonly stateFolder: string;
  /** The daemon's folders, which are no part of the project even where they lie inside the root. */
  readonly ownFolders: string[];
  /** Warnings that the user must be told once. The next answer carries them. */
  readonly notices = new Warnings();
  readonly data: DataFolder;
  readonly mirror: Mirror;
  readonly sync: Sync;
  readonly buildModels: BuildModelCache;
  readonly compiler: IncrementalCompiler;
  readonly runs: Runs;
  readonly repositoryCache: RepositoryCache;
  readonly declarations: DeclarationIndex;
  readonly bindingFiles: BindingFiles;
  readonly baseline: Baseline;
  readonly artifacts: Artifacts;

  constructor(
    readonly config: Config,
    readonly log: Logger,
  ) {
    const { root, folders, settings } = config;
    // jdtls reports real paths.
    const real = (folder: string): string => realpathSync.native(privateFolder(folder));
    this.jdks = chooseJdks(settings);
    this.cacheFolder = real(rootCache(folders, root));
    this.stateFolder = real(rootState(folders, root));
    const dataFolder = real(settings.JDTLS_DATA_DIR ?? join(this.cacheFolder, `data-${pin.version}`));
    this.data = new DataFolder(dataFolder, join(this.stateFolder, "jdtls.pid"));
    this.mirror = new Mirror(join(this.cacheFolder, "mirror"), root);
    this.ownFolders = [...[folders.config, folders.state, folders.cache].map(real), dataFolder];
    this.sync = new Sync(root, this.mirror, this.ownFolders);
    this.repositoryCache = new RepositoryCache(config);
    this.declarations = new DeclarationIndex(this.repositoryCache);
    this.bindingFiles = new BindingFiles(this.repositoryCache);
    this.baseline = new Baseline(join(this.cacheFolder, "baseline"));
    this.mirror.beforeChange = (path, read) => this.baseline.keepOriginal(path, read);
    this.buildModels = new BuildModelCache(this.mirror, this.sync, this.jdks, config, this.repositoryCache);
    this.compiler = new IncrementalCompiler(
      join(this.cacheFolder, "javac"),
      this.mirror,
      config,
      log,
      this.repositoryCache,
    );
    this.runs = new Runs(this);
    this.artifacts = new Artifacts(this);
  }
}
