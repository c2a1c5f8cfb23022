import { posix } from "node:path";
import { groupBy, remembered } from "../../base/collections.js";
import type { Warning } from "../../base/warnings.js";
import { isJar, isJava } from "../../files/exclusions.js";
import { languageOf } from "../../files/languages.js";
import { isUnder } from "../../files/source-roots.js";
import { admits, defaultEncoding, innermost, type ImportFault, type Module, type SourceRoot } from "../module.js";
import { isSourceOf } from "../other-sets.js";
import { processorKindOf } from "../processors.js";
import type { SourceSet } from "../source-set.js";
import { warningsOf } from "./faults.js";
import type { ImportPlan } from "./plan.js";

type Owned = SourceRoot & { module: Module };

/** The imported project: its modules, source roots and faults. */
export class Project {
  /** Relative to the root. */
  readonly sourceRoots: string[];
  /** Causes that make answers incomplete, in a few lines. */
  readonly problems: Warning[];
  /** The steps that compile Kotlin, Groovy or Scala, and have sources. */
  readonly otherSets: SourceSet[];
  private readonly roots: Owned[];
  private readonly setsByFolder = new Map<string, SourceSet[]>();
  private readonly rootsByFolder = new Map<string, Owned | undefined>();

  constructor(
    readonly plan: ImportPlan,
    readonly modules: Module[],
    readonly faults: ImportFault[],
    /** Sources in other languages that no known step of the build compiles. */
    readonly foreign: string[],
  ) {
    this.roots = modules.flatMap((module) => module.sources.map((source) => ({ ...source, module })));
    this.sourceRoots = [...new Set(this.roots.map(({ folder }) => folder))];
    this.problems = warningsOf(faults);
    this.otherSets = plan.model.sets.filter(({ other }) => other);
  }

  /** What the import read from outside the tree. jdtls itself follows the jars of a plain folder. */
  get externalFiles(): string[] {
    const built = this.modules.filter(({ kind, folder }) => kind !== "plain" || folder !== ".");
    const jars = built.flatMap(({ libraries }) => libraries).filter(isJar);
    return [...jars, ...this.plan.model.awaited];
  }

  /** Whether jdtls's build may write sources, which searches must then see. */
  get generatesSources(): boolean {
    return this.modules.some(({ processors }) => processors.some((jar) => processorKindOf(jar) === "generator"));
  }

  /** Whether Java code can name classes of other languages, so that no name can be bound before those are compiled. */
  get seesOtherClasses(): boolean {
    return this.plan.seenOthers.size > 0;
  }

  /** Those that are given this file. Groovy's and Scala's compilers also take the Java files in their own folders. */
  otherSetsOf(path: string): SourceSet[] {
    if (languageOf(path)) return this.setsAround(path);
    const holds = ({ other }: SourceSet): boolean => other!.roots.some((root) => isUnder(root, path));
    return isJava(path) && this.setsAround(path).length === 0 ? this.otherSets.filter(holds) : [];
  }

  /** The source sets in whose roots a file lies, whatever their patterns say of it. */
  setsAround(path: string): SourceSet[] {
    if (languageOf(path)) return this.otherSets.filter(({ other }) => isSourceOf(other!, path));
    const folder = posix.dirname(path);
    const holds = ({ roots }: SourceSet): boolean => roots.some((root) => isUnder(root.folder, folder));
    return remembered(this.setsByFolder, folder, () => this.plan.model.sets.filter(holds));
  }

  /** Undefined for a file that jdtls does not compile. */
  sourceRootOf(path: string): string | undefined {
    const root = this.rootOf(path);
    return root && admits(root, path) ? root.folder : undefined;
  }

  /** The source roots that hold Java files, and the sources that are not compiled. */
  coverageOf(paths: Iterable<string>): { filled: Set<string>; uncovered: string[] } {
    const byRoot = groupBy([...paths].filter(isJava), (path) => this.sourceRootOf(path));
    const filled = new Set([...byRoot.keys()].filter((root) => root !== undefined));
    return {
      filled,
      uncovered: [
        ...(byRoot.get(undefined) ?? []).filter((path) => this.otherSetsOf(path).length === 0),
        ...this.foreign,
      ].sort(),
    };
  }

  /** The module that compiles a file, else the innermost one around it. */
  moduleOf(path: string): Module | undefined {
    return this.rootOf(path)?.module ?? innermost(this.modules, path);
  }

  isTest(path: string): boolean {
    return (languageOf(path) && this.setsAround(path)[0]?.test) ?? this.rootOf(path)?.test ?? false;
  }

  /** Java's name for the charset that jdtls reads a file in. */
  encodingOf(path: string): string {
    return languageOf(path) === "Kotlin" ? "UTF-8" : (this.rootOf(path)?.encoding ?? defaultEncoding);
  }

  private rootOf(path: string): Owned | undefined {
    const folder = posix.dirname(path);
    return remembered(this.rootsByFolder, folder, () => innermost(this.roots, folder));
  }
}
