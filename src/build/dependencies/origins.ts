import { remembered } from "../../base/collections.js";
import { some } from "../../base/words.js";
import type { RuntimeBuild } from "../runtime.js";
import { GradlePlaces } from "./gradle-places.js";
import { idOf, type Library, type ModuleGraph } from "./graph.js";
import { MavenPlaces } from "./maven-places.js";
import type { BuildFiles, VersionOrigin } from "./place.js";

/** Finds what sets the versions of libraries, for Maven and Gradle alike. */
export class VersionOrigins {
  private readonly finders = new Map<RuntimeBuild, MavenPlaces | GradlePlaces>();

  constructor(private readonly files: BuildFiles) {}

  /** Empty if the project says nothing of the library, so that it has the version which another library asks for. */
  of(graph: ModuleGraph, library: Library): VersionOrigin[] {
    const finder = this.finderFor(graph.build);
    if (finder instanceof GradlePlaces) return finder.originsOf(graph, library);
    const origin = finder.originOf(graph.project, library);
    return origin ? [origin] : [];
  }

  /** For what is in no graph, such as a parent or a BOM. */
  byName(build: RuntimeBuild, library: string): VersionOrigin[] {
    return this.finderFor(build).originsByName(library);
  }

  private finderFor(build: RuntimeBuild): MavenPlaces | GradlePlaces {
    return remembered(this.finders, build, () =>
      build.kind === "maven"
        ? new MavenPlaces(this.files, build.report?.projects ?? [])
        : new GradlePlaces(this.files, build.folder),
    );
  }
}

/** Words that follow "is set by", for a library without an origin. */
export function askersOf({ requests, version, reasons = [] }: Library): string {
  const winners = requests.filter(({ asked }) => asked === version);
  if (winners.length === 0 && reasons.length > 0) return `a rule of the build (${reasons.join("; ")})`;
  const ids = [...new Set((winners.length > 0 ? winners : requests).flatMap(({ by }) => (by ? idOf(by) : [])))];
  return `${some(ids, 3)}, which ${ids.length === 1 ? "asks" : "ask"} for it`;
}
