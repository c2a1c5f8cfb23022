/** The text in a build file that sets a version. */
export interface VersionPlace {
  path: string;
  /** Offsets of `value`. */
  start: number;
  end: number;
  /** One-based. */
  line: number;
  value: string;
  /** What the build puts around the value to make the version, as in `${guava}-jre`. */
  prefix: string;
  suffix: string;
  /** The property, variable or catalog entry that holds it. */
  holder?: string | undefined;
}

/** What decides a library's version. */
export interface VersionOrigin {
  /** Absent if no file of the project does. */
  place?: VersionPlace | undefined;
  /** The parent, BOM or plugin that manages the library. `place` is then that of its version. */
  manager?: string | undefined;
  /** Words that follow "is set by", unless the place says it all. */
  setBy?: string | undefined;
}

/** The build files, as a change in progress has them. */
export interface BuildFiles {
  paths: Iterable<string>;
  text(path: string): string;
  /** The path from the root for a file that the build tool names. Undefined outside the mirror. */
  pathOf(file: string): string | undefined;
}

export function placeAt(path: string, text: string, start: number, value: string): VersionPlace {
  const line = text.slice(0, start).split(/\r\n?|\n/).length;
  return { path, start, end: start + value.length, line, value, prefix: "", suffix: "" };
}

export function versionAt({ prefix, value, suffix }: VersionPlace): string {
  return prefix + value + suffix;
}

/** The place of a variable that a version mentions between these texts. */
export function around(place: VersionPlace, holder: string, prefix: string, suffix: string): VersionPlace {
  return { ...place, holder: place.holder ?? holder, prefix: prefix + place.prefix, suffix: place.suffix + suffix };
}
