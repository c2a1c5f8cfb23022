import { existsSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { textIn } from "../base/files.js";
import { gradleBuildFiles, isToolState } from "./exclusions.js";
import { isUnder } from "./source-roots.js";
import { statOrNothing } from "./stamp.js";

/** The paths that one build's tool has looked at, relative to the root. They need not exist. */
export interface LookedAt {
  paths: string[];
  listed: string[];
}

/** What is wanted from above the root and exists there. */
export interface OuterPlaces {
  files: string[];
  /** Taken with their contents. */
  folders: string[];
  /** Only their existence matters. */
  bare: string[];
}

/** Like the state of git and Gradle, that of Eclipse is never mirrored, since a part of it would mislead a tool. */
const eclipseState = /(^|\/)\.(project|classpath|factorypath|settings)(\/|$)/;

/** Gradle searches every folder above the root for these. `outsideOf` decides whether one belongs to the build. */
const outerSettings = /^(\.\.\/)+settings\.gradle[\w.]*$/;

export function canBeWanted(path: string): boolean {
  return !isToolState(path) && !eclipseState.test(path) && !outerSettings.test(path);
}

/**
 * What the build tools have looked at. The mirror holds these paths even where its rules would leave them out: ignored
 * by git, in a dot folder, of a kind that is never compiled, or above the root.
 */
export class Wanted {
  private byBuild: Record<string, LookedAt>;
  private paths = new Set<string>();
  private listed = new Set<string>();
  private ancestors = new Set<string>();
  private outer: string[] = [];

  /** The paths are kept in `folder` for the next start. */
  constructor(private readonly folder: string) {
    this.byBuild = JSON.parse(textIn(folder, ".wanted") || "{}") as Record<string, LookedAt>;
    this.index();
  }

  /** By the folder of the build. */
  get all(): Readonly<Record<string, LookedAt>> {
    return this.byBuild;
  }

  /** Stores the paths of all builds. True if they differ from the earlier ones. */
  replace(byBuild: Record<string, LookedAt>): boolean {
    const text = JSON.stringify(byBuild);
    if (text === JSON.stringify(this.byBuild)) return false;
    writeFileSync(join(this.folder, ".wanted"), text);
    this.byBuild = byBuild;
    this.index();
    return true;
  }

  isNamed(path: string): boolean {
    return this.paths.has(path);
  }

  isListed(folder: string): boolean {
    return this.listed.has(folder);
  }

  /** Whether a tool would notice that the path is missing. */
  isSeen(path: string): boolean {
    return this.paths.has(path) || (this.listed.has(posix.dirname(path)) && canBeWanted(path));
  }

  leadsToWanted(folder: string): boolean {
    return this.ancestors.has(folder);
  }

  /** Looks above `root` for what is wanted there, apart from the files and folders that are mirrored already. */
  outerPlaces(root: string, known: { files: string[]; folders: string[] }): OuterPlaces {
    const places: OuterPlaces = { files: [], folders: [], bare: [] };
    const isBuild = (folder: string): boolean =>
      ["pom.xml", ...gradleBuildFiles].some((name) => existsSync(join(root, folder, name)));
    // The paths are sorted, so a folder comes before what it holds.
    for (const path of this.outer) {
      const holdsPath = (folder: string): boolean => isUnder(folder, path);
      if (known.files.includes(path) || known.folders.some(holdsPath) || places.folders.some(holdsPath)) continue;
      const stats = statOrNothing(join(root, path));
      if (stats?.isFile()) places.files.push(path);
      else if (stats?.isDirectory()) (this.listed.has(path) || isBuild(path) ? places.folders : places.bare).push(path);
    }
    // A folder around one that is mirrored already would give each of its files twice.
    const isAround = (folder: string): boolean => known.folders.some((inner) => isUnder(folder, inner));
    return { ...places, folders: places.folders.filter((folder) => !isAround(folder)) };
  }

  private index(): void {
    const all = Object.values(this.byBuild);
    this.listed = new Set(all.flatMap(({ listed }) => listed));
    this.paths = new Set([...all.flatMap(({ paths }) => paths), ...this.listed]);
    this.outer = [...this.paths].filter((path) => path.startsWith("../") && !/^[./]+$/.test(path)).sort();
    this.ancestors = new Set();
    for (const path of this.paths) {
      for (let up = posix.dirname(path); !this.ancestors.has(up); up = posix.dirname(up)) this.ancestors.add(up);
    }
  }
}
