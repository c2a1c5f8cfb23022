import { LRUCache } from "lru-cache";
import type { Config } from "../../base/config.js";
import type { Jdks } from "../../base/jdks.js";
import { limits } from "../../base/limits.js";
import { availableJars, sourcesBeside } from "../../build/artifacts.js";
import { idOf, jarsOf, type Library } from "../../build/dependencies/graph.js";
import type { BuildModelCache } from "../../build/model-cache.js";
import type { ToolBuild } from "../../files/builds.js";
import { Programs } from "../../run/jvm/programs.js";

export interface Offered {
  /** The versions that a build's repositories offer, oldest first. */
  versions: string[];
  /** Why some or all of them may be missing. */
  failure?: string | undefined;
}

/** How long the answers of repositories are kept. */
const ttl = 10 * 60_000;

/** Gets what the repositories of a build have on libraries. Maven or Gradle does the asking, with the user's settings. */
export class Artifacts {
  readonly programs: Programs;
  private readonly offered = new LRUCache<string, Offered>({ max: 200, ttl });
  /** The coordinates that could not be had, each with the reason. */
  private readonly absent = new LRUCache<string, string>({ max: 2000, ttl });
  /** Calls wait for a download of sources until it ends or its time is over. */
  private readonly fetching = new LRUCache<string, { work: Promise<boolean>; until: number }>({ max: 2000, ttl });
  private readonly stopping = new AbortController();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly parts: { config: Config; jdks: Jdks; buildModels: BuildModelCache }) {
    this.programs = new Programs(parts.config, parts.jdks.server);
  }

  async versionsOf(build: ToolBuild, library: string): Promise<Offered> {
    const key = `${build.file} ${library}`;
    const known = this.offered.get(key);
    if (known) return known;
    const result = await this.parts.buildModels.fetcherFor(build, this.stopping.signal)([library]);
    if ("failure" in result) return { versions: [], failure: result.failure };
    const { versions, missing } = result.projects[0]!;
    const offered = { versions: versions?.[library] ?? [], failure: missing[library] };
    if (offered.failure === undefined) this.offered.set(key, offered);
    return offered;
  }

  /** The jars that can be had, by their coordinates, and why the others cannot. */
  jars(build: ToolBuild, wanted: string[]): Promise<{ jars: Map<string, string>; reason: string | undefined }> {
    const { buildModels, config } = this.parts;
    // Calls take turns, so that two who want the same jar run the build tool once.
    const fetching = this.queue.then(async () => {
      const open = wanted.filter((each) => !this.absent.has(each));
      const fetcher = buildModels.fetcherFor(build, this.stopping.signal);
      const { jars, reason = "" } = await availableJars(open, config.folders.cache, fetcher);
      for (const each of open) if (!jars.has(each)) this.absent.set(each, reason);
      return { jars, reason: wanted.map((each) => this.absent.get(each)).find((each) => each !== undefined) };
    });
    this.queue = fetching.catch(() => undefined);
    return fetching;
  }

  /** The jar of sources for each library that has one. */
  async sourcesOf(build: ToolBuild, libraries: Library[]): Promise<Map<Library, string>> {
    const besideJar = (library: Library): string | undefined => jarsOf(library).map(sourcesBeside).find(Boolean);
    const nameOf = (library: Library): string =>
      `${idOf(library)}:${library.classifier === "tests" ? "test-sources" : "sources"}`;
    const absent = this.parts.config.settings.JAVA_LSP_MCP_FETCH_SOURCES
      ? libraries.filter((each) => !besideJar(each))
      : [];
    const { jars } = await this.jars(build, [...new Set(absent.map(nameOf))]);
    const found = libraries.map((library) => [library, besideJar(library) ?? jars.get(nameOf(library))] as const);
    return new Map(found.flatMap(([library, jar]) => (jar ? [[library, jar]] : [])));
  }

  /** Tells whether there are sources. Undefined if they were asked for lately, so that no call asks again and again. */
  fetchSources(build: ToolBuild, library: Library): Promise<boolean> | undefined {
    const key = library.files.join();
    if (!this.fetching.has(key)) {
      const work = this.sourcesOf(build, [library]).then(
        ({ size }) => size > 0,
        () => false,
      );
      const entry = { work, until: Date.now() + limits.sourcesSeconds * 1000 };
      void work.then(() => (entry.until = 0));
      this.fetching.set(key, entry);
    }
    const { work, until } = this.fetching.get(key)!;
    return Date.now() + 1000 < until ? work : undefined;
  }

  stop(): void {
    this.stopping.abort();
  }
}
