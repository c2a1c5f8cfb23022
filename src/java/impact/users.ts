import { posix } from "node:path";
import { simpleName, type Unit } from "../../compile/units.js";
import type { Sources } from "../../session/sources.js";
import { frameworkAnnotation } from "../symbols/roles.js";
import { isType } from "../syntax/declaration.js";
import { wordsIn } from "../syntax/other-text.js";
import { parseOutline } from "../syntax/parser.js";
import { tokenize } from "../syntax/tokens.js";

/** What a file's text shows that javac's facts do not. */
export interface Summary {
  /** The simple names of its types. */
  types: string[];
  /** The words of its strings that could name a class or a member. */
  quoted: string[];
  /** It has annotations by which a container may find it. */
  isWired: boolean;
  /** It loads classes or calls methods that it does not name. */
  reflects: boolean;
  /** It searches the class path or reads class files, by itself or through a library. */
  scans: boolean;
  /** Its strings that could name a package, without wildcards at their ends. */
  packages: string[];
}

const wordPattern = /[\p{ID_Continue}]+/gu;
const wiring = /(^|\/)META-INF\/services\/|\.(xml|properties|ya?ml|factories|imports|conf)$/;

/**
 * Code that searches for classes must say where. It names a package, asks a class for its package or its location, or
 * asks for the whole class path. The last line has the libraries that can do without any of these.
 */
const scanning = new RegExp(
  [
    /\b(getPackage(Name)?|getCodeSource|get(System)?Resources)\s*\((?!\)\s*\.get(Implementation|Specification))/,
    /\.class"|"(java\.class|jdk\.module)\.path"|"[^"\n]*(target|build)\/(test-)?classes/,
    /\b(\w*Packages?(Of)?|\w*[sS]can\w*)\s*[(=]\s*\{?\s*[\w.]+\.class\b/,
    /\b(ServiceLoader|ModuleFinder|ClassPath|ClassGraph|Reflections|ClassFileImporter|ApplicationModules)\s*[.(]/,
    /\b(SpringApplication\w*|\w+ApplicationContext|Weld|SeContainerInitializer)\s*\(|\b(SpringApplication|ApplicationContext|Micronaut)\.run\b|\bcreateEntityManagerFactory\b/,
  ]
    .map(({ source }) => source)
    .join("|"),
);

function summarize(text: string): Summary {
  const { all } = parseOutline(text, "");
  const quoted = [...text.matchAll(/"([\p{ID_Continue}.$#/]+)(?:\([^"\n]*\))?"/gu)].flatMap(
    ([, name]) => name!.match(wordPattern) ?? [],
  );
  return {
    types: all.filter(isType).map(({ name }) => name),
    quoted: [...new Set(quoted)],
    isWired: all.some(frameworkAnnotation),
    reflects: /\b(Class\s*\.\s*forName|loadClass|get(Declared)?Methods?)\s*\(/.test(text),
    scans: scanning.test(text),
    packages: [...text.matchAll(/"(?:classpath\*?:)?[./]*(\p{Ll}[\p{ID_Continue}./]*?)[./*]*"/gu)].map(([, name]) =>
      name!.replaceAll("/", "."),
    ),
  };
}

/** Our parser cannot find the annotations in another language, so any one counts. */
function summarizeOther(text: string): Summary {
  return { ...summarize(text), isWired: /^\s*@/m.test(text) };
}

function identifiersIn(text: string): string[] {
  return [...new Set(tokenize(text).texts)];
}

function qualifiedNamesIn(text: string): Set<string> {
  return new Set([...text.matchAll(/[\p{ID_Continue}.]+/gu)].flatMap(([name]) => (/\p{Lu}/u.test(name) ? name : [])));
}

/**
 * Which files use which types, as javac found. For a file that javac could not resolve, any mention of a name counts.
 */
export class Users {
  private readonly byType = new Map<string, string[]>();
  private readonly byWord = new Map<string, string[]>();
  private readonly extended = new Set<string>();

  constructor(
    private readonly view: Sources,
    private readonly units: ReadonlyMap<string, Unit>,
  ) {
    const add = (index: Map<string, string[]>, path: string, keys: string[]): void => {
      for (const key of keys) if (!index.get(key)?.push(path)) index.set(key, [path]);
    };
    for (const path of new Set([...view.sources, ...units.keys()])) {
      const unit = units.get(path);
      const own = new Set(unit?.classes.map(({ name }) => name));
      add(this.byType, path, unit?.uses.trim().split(" ") ?? []);
      for (const name of unit?.supertypes.trim().split(" ") ?? []) if (!own.has(name)) this.extended.add(name);
      if (!view.files.has(path)) continue;
      // Class files lack inlined constants and dynamic calls.
      if (unit?.compiled) add(this.byWord, path, [...view.perFile(path, wordsIn).keys()]);
      else add(this.byWord, path, this.isBound(path) ? this.summaryOf(path).quoted : view.perFile(path, identifiersIn));
    }
  }

  summaryOf(path: string): Summary {
    if (this.view.files.has(path) && this.units.get(path)?.compiled)
      return { ...this.view.perFile(path, summarizeOther), types: this.binaryNames(path).map(simpleName) };
    if (this.view.files.has(path)) return this.view.perFile(path, summarize);
    // Code that an annotation processor generated is often loaded by a name that is built at run time.
    const types = this.binaryNames(path).map(simpleName);
    return { types, quoted: [], isWired: true, reflects: false, scans: false, packages: [] };
  }

  isBound(path: string): boolean {
    const unit = this.units.get(path);
    return unit !== undefined && !unit.hasErrors && !unit.syntax;
  }

  /** The files that use one of a file's types. */
  of(path: string): Set<string> {
    const names = [...this.summaryOf(path).types, posix.basename(path, ".java")];
    return new Set([
      ...this.binaryNames(path).flatMap((name) => this.byType.get(name) ?? []),
      ...names.flatMap((name) => this.byWord.get(name) ?? []),
    ]);
  }

  /** The files with a string that names one of the project's packages. A library may search that package. */
  namingPackages(): string[] {
    return this.view.remember("files that name packages", () => {
      const packages = new Set<string>();
      for (const name of [...this.units.keys()].flatMap((path) => this.binaryNames(path))) {
        const segments = name.split(/[./]/).slice(0, -1);
        // A lone "com" or "org" is more likely a word than a package to search.
        for (let length = Math.min(2, segments.length); length > 0 && length <= segments.length; length++)
          packages.add(segments.slice(0, length).join("."));
      }
      return [...this.view.sources, ...this.view.otherSources].filter((path) =>
        this.summaryOf(path).packages.some((name) => packages.has(name)),
      );
    });
  }

  /** Whether a class of another file extends one of this file's. */
  isExtended(path: string): boolean {
    return !this.isBound(path) || this.binaryNames(path).some((name) => this.extended.has(name));
  }

  /** Whether a service file or other configuration names one of a file's types. */
  isConfigured(path: string): boolean {
    const { view } = this;
    const names = view.remember("configured names", () => {
      const folders = view.project.plan.model.sets.flatMap((set) => [
        ...set.resources,
        ...set.roots.map(({ folder }) => folder),
      ]);
      const files = [...view.files.keys()].filter(
        (each) => wiring.test(each) && folders.some((folder) => folder === "." || each.startsWith(`${folder}/`)),
      );
      const descriptors = view.sources.filter((each) => each.endsWith("module-info.java"));
      return new Set([...files, ...descriptors].flatMap((each) => [...view.perFile(each, qualifiedNamesIn)]));
    });
    return this.binaryNames(path).some((name) => names.has(name));
  }

  private binaryNames(path: string): string[] {
    return this.units.get(path)?.classes.map(({ name }) => name) ?? [];
  }
}
