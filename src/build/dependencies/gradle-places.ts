/**
 * Finds the text in Gradle's files that sets a version. Gradle does not say where a dependency was declared, so the
 * scripts and catalogs are searched for the usual notations, and variables are followed by their names. A find is only a
 * candidate: after the edit, Gradle itself shows whether the version has moved.
 */
import { posix } from "node:path";
import { uniqueBy } from "../../base/collections.js";
import { isUnder } from "../../files/source-roots.js";
import { pathsTo, idOf, type Library, type ModuleGraph } from "./graph.js";
import { around, placeAt, versionAt, type BuildFiles, type VersionOrigin, type VersionPlace } from "./place.js";

interface Script {
  path: string;
  /** With spaces in place of its comments. */
  text: string;
}

const isScript = /\.(gradle|gradle\.kts|toml|properties)$|(^|\/)(buildSrc|build-logic)\/.*\.(kt|groovy)$/;
const isOther = /(^|\/)(resources|test-?data|wrapper)\//;

const escaped = (text: string): string => text.replace(/[^\w]/g, "\\$&");
const quoted = (pattern: string): string => `["']${pattern}["']`;

/** The text of a version in a string, which may hold variables. */
const inString = String.raw`(?<text>(?:\$\{[^}\n]*\}|[^"'\s:@!])+)`;
/** A variable as code, such as `versions.guava` or `property("guava")`. */
const asCode = String.raw`(?<code>[\w.]+(?:[([]["'][\w.-]+["'][)\]])?)`;
const value = String.raw`(?:["']${inString}|${asCode})`;
const rich = String.raw`(?:strictly|require|prefer)`;

export class GradlePlaces {
  private readonly scripts: Script[];

  constructor(files: BuildFiles, buildFolder: string) {
    const paths = [...files.paths].filter(
      (path) => isUnder(buildFolder, path) && isScript.test(path) && !isOther.test(path),
    );
    this.scripts = paths.sort().map((path) => ({ path, text: withoutComments(path, files.text(path)) }));
  }

  /** Empty for a library whose version is one that another library asks for. */
  originsOf(graph: ModuleGraph, library: Library): VersionOrigin[] {
    const own = library.requests.filter(({ by, asked }) => (!by || by.isModule) && asked !== "");
    const found = this.originsByName(library.name);
    const fitting = found.filter(
      ({ place }) => !place || [library.version, ...own.map(({ asked }) => asked)].includes(versionAt(place)),
    );
    const { buildFile } = graph.sets[0]!;
    // Without a request of its own, a module gets a version from our files only through a rule, such as `force`.
    const isRuled = library.reasons?.some((each) => !/^(Gradle takes|constraint|by ancestor)/.test(each));
    const candidates = own.length > 0 ? (fitting.length > 0 ? fitting : found) : isRuled ? fitting : [];
    const isHere = ({ within }: Found): boolean => within === buildFile;
    if (candidates.length > 0) return candidates.some(isHere) ? candidates.filter(isHere) : candidates;
    const platform = library.requests.find(({ by, isConstraint }) => by && isConstraint && by.files.length === 0)?.by;
    if (platform) {
      const outer = [platform, ...(pathsTo(platform, 1).paths[0] ?? [])].find(
        (each) => this.originsByName(each.name).length > 0,
      );
      const setBy = `the platform ${idOf(platform)}`;
      return outer
        ? this.originsByName(outer.name).map(({ place }) => ({ place, manager: outer.name, setBy }))
        : [{ setBy }];
    }
    if (!library.isDeclared) return [];
    const [group] = library.name.split(":");
    const plugins = this.search([String.raw`\bid\s*\(?\s*${quoted(escaped(group!))}\s*\)?\s*version\s*\(?\s*${value}`]);
    if (plugins.length > 0)
      return plugins.map(({ place }) => ({ place, manager: group, setBy: `the plugin ${group}` }));
    const reasons = library.reasons?.length ? ` (Gradle says: ${library.reasons.join("; ")})` : "";
    return [{ setBy: `a plugin, or code that does not spell out the library's name${reasons}` }];
  }

  originsByName(library: string): Found[] {
    const [group, artifact] = library.split(":").map(escaped) as [string, string];
    const [name, parts] = [`${group}:${artifact}`, `${quoted(group)}\\s*,\\s*(?:name\\s*[:=]\\s*)?${quoted(artifact)}`];
    const inScripts = this.search([
      String.raw`["']${name}:(?:${inString}|["']\s*\+\s*${asCode})`,
      String.raw`${parts}\s*,\s*(?:version\s*[:=]\s*)?${value}`,
      String.raw`${parts}\s*\)\s*\.version\(\s*${value}`,
      String.raw`${parts}\s*\)\s*\.versionRef\(\s*["'](?<code>[\w.-]+)`,
      String.raw`["']${name}["']\s*\)?\s*\{[^{}]*version\s*\{\s*${rich}\s*\(?\s*${value}`,
    ]);
    const inCatalogs = this.scripts.flatMap((script) =>
      script.path.endsWith(".toml") ? this.inCatalog(script, group, artifact) : [],
    );
    return uniqueBy([...inScripts, ...inCatalogs], (each) => JSON.stringify(each));
  }

  private inCatalog(script: Script, group: string, artifact: string): Found[] {
    const { path, text } = script;
    const has = (entry: string, key: string, wanted: string): boolean =>
      new RegExp(`\\b${key}\\s*=\\s*${quoted(wanted)}`).test(entry);
    // An entry is an inline table, or a table of its own.
    return [...text.matchAll(/\{(?:[^{}]|\{[^{}]*\})*\}|^\[libraries\.[^[]*/gm)].flatMap(
      ({ 0: entry, index }): Found[] => {
        if (
          !has(entry, "module", `${group}:${artifact}`) &&
          !(has(entry, "group", group) && has(entry, "name", artifact))
        )
          return [];
        const [, reference] = /\bref\s*=\s*["']([^"']+)/.exec(entry) ?? [];
        const section = text.search(/^\s*\[versions\]/m);
        const [key, from, within] =
          reference === undefined
            ? [String.raw`\bversion(?:\.${rich})?`, index, entry]
            : [
                String.raw`^\s*["']?${escaped(reference)}["']?(?:\.${rich})?`,
                section,
                text.slice(Math.max(section, 0)),
              ];
        const match = new RegExp(String.raw`${key}\s*=\s*(?:\{[^}]*?${rich}\s*=\s*)?["']([^"'!]+)`, "dm").exec(within);
        if (!match) return [];
        const place = placeAt(path, text, from + match.indices![1]![0], match[1]!);
        return [{ within: path, place: { ...place, holder: reference && `catalog version ${reference}` } }];
      },
    );
  }

  private search(patterns: string[]): Found[] {
    return this.scripts.flatMap((script) =>
      patterns.flatMap((pattern) =>
        [...script.text.matchAll(new RegExp(pattern, "dg"))].flatMap((match): Found[] => {
          const places = this.follow(script, match);
          const { line } = placeAt(script.path, script.text, match.index, "");
          const setBy = `the expression ${match.groups!.text ?? match.groups!.code} at ${script.path}:${line}`;
          return places.length > 0
            ? places.map((place) => ({ within: script.path, place }))
            : [{ within: script.path, setBy }];
        }),
      ),
    );
  }

  /** Where the version of a match is spelled out. */
  private follow(script: Script, match: RegExpExecArray, depth = 0): VersionPlace[] {
    const { text, code } = match.groups!;
    if (text !== undefined && !text.includes("$"))
      return [placeAt(script.path, script.text, match.indices!.groups!.text![0], text)];
    const [, prefix = "", braced, bare, suffix = ""] =
      /^([^$]*)\$(?:\{([^}]*)\}|(\w+(?:\.[a-z]\w*)*))([^$]*)$/i.exec(text ?? "") ?? [];
    const expression = (code ?? braced ?? bare)?.replace(/\.get(\(\))?$/, "");
    const name = expression && (/["']([\w.-]+)["']/.exec(expression) ?? /([\w-]+)\s*$/.exec(expression))?.[1];
    if (!name || depth > 5) return [];
    const key = escaped(name);
    const inCode = [
      String.raw`(?<![\w-])${key}(?:["']\]?)?\s*(?::\s*String\s*)?(?:=|:|to\b|by extra\()\s*(?:\{[^}]*?${rich}\s*=\s*)?["']${inString}`,
      String.raw`\b(?:set|version)\(\s*${quoted(key)}\s*,\s*["']${inString}`,
    ];
    const inProperties = [String.raw`^[ \t]*${key}[ \t]*[=: \t][ \t]*(?<text>\S+)`];
    // The nearest definition counts: one in the same script, else in the deepest folder around it.
    const rank = ({ path }: Script): number =>
      path === script.path ? Infinity : isUnder(posix.dirname(path), script.path) ? path.split("/").length : 0;
    for (const other of this.scripts.toSorted((a, b) => rank(b) - rank(a) || 0)) {
      const places = (other.path.endsWith(".properties") ? inProperties : inCode)
        .flatMap((pattern) => [...other.text.matchAll(new RegExp(pattern, "dgm"))])
        .flatMap((definition) => this.follow(other, definition, depth + 1))
        .filter((place) => /^[\d[(]/.test(versionAt(place)) || prefix !== "");
      if (places.length > 0) return places.map((place) => around(place, `variable ${name}`, prefix, suffix));
    }
    return [];
  }
}

/** `within` is the file that names the library. */
type Found = VersionOrigin & { within: string };

function withoutComments(path: string, text: string): string {
  const blank = (comment: string): string => comment.replace(/[^\r\n]/g, " ");
  if (path.endsWith(".properties")) return text.replace(/^[ \t]*[#!].*/gm, blank);
  const comments = path.endsWith(".toml") ? "#.*" : String.raw`//.*|/\*[^]*?\*/`;
  const tokens = new RegExp(String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(${comments})`, "g");
  return text.replace(tokens, (all, comment) => (comment === undefined ? all : blank(all)));
}
