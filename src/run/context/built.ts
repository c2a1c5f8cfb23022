import { join, relative } from "node:path";
import { remembered } from "../../base/collections.js";
import { isInside, slashed } from "../../base/folders.js";
import type { BuildModel } from "../../build/model.js";
import { descriptorName, descriptorOf } from "../../build/plain.js";
import { ownOutputOf, type Runtime } from "../../build/runtime.js";
import type { SourceSet } from "../../build/source-set.js";
import type { ClassApi } from "../../compile/facts.js";
import type { IncrementalCompiler } from "../../compile/incremental-compiler.js";
import { apisOf, type Unit } from "../../compile/units.js";
import type { Mirror } from "../../files/mirror.js";
import { isUnder } from "../../files/source-roots.js";
import { RunningCode, type ClassFile } from "./code.js";

/** What javac has made of the project, and where the build would put it. It holds while the mirror does not change. */
export class Built {
  readonly runtime: Runtime;
  private apis: Map<string, ClassApi> | undefined;
  private readonly outer: string[];
  private readonly classes = new Map<string, ClassFile[]>();

  constructor(
    private readonly model: Pick<BuildModel, "sets" | "runtime">,
    readonly mirror: Mirror,
    private readonly compiler: Pick<IncrementalCompiler, "outputOf">,
  ) {
    this.runtime = model.runtime;
    this.outer = [...this.runtime.outputs.values()].filter((folder) => !isInside(mirror.base, folder));
  }

  /** All of the project's classes, with the mirror's sources. */
  get code(): RunningCode {
    return new RunningCode(this.classesOf(this.model.sets.map(({ id }) => id)), [this.mirror.root]);
  }

  /** The resource folders, from the root. A module's own folder is left out, since most of it is no resource. */
  get resourceFolders(): string[] {
    return this.model.sets.flatMap(({ resources, buildFile }) => resources.filter((each) => !isUnder(each, buildFile)));
  }

  /** Those of the ids, in the order of the build. */
  sets(ids: readonly string[]): SourceSet[] {
    return this.model.sets.filter(({ id }) => ids.includes(id));
  }

  outputOf(id: string): ReturnType<IncrementalCompiler["outputOf"]> {
    return this.compiler.outputOf(id);
  }

  /** Every compiled file. Of two steps that compile one, the later counts. */
  units(): Map<string, Unit> {
    return new Map(this.model.sets.flatMap(({ id }) => [...(this.outputOf(id)?.units ?? [])]));
  }

  /** Of two that go to one place, the later counts. */
  classesOf(ids: readonly string[]): ClassFile[] {
    return [...new Map(this.sets(ids).flatMap((set) => this.classesIn(set).map((each) => [each.path, each]))).values()];
  }

  /** The place in a run's copy for one of the build's paths. Undefined for what is used where it lies. */
  placeOf(absolute: string): string | undefined {
    if (isInside(this.mirror.base, absolute)) return slashed(relative(this.mirror.base, absolute));
    // A build may send its output anywhere.
    const isOutput = this.outer.some((folder) => isInside(folder, absolute));
    return isOutput ? `.outside/${slashed(absolute).replace(/^\/+|:/g, "")}` : undefined;
  }

  /** Where one of the build's paths is for the copy at `base`. */
  pathIn(base: string, absolute: string): string {
    const path = this.placeOf(absolute);
    return path === undefined ? absolute : join(base, path);
  }

  /** The Java modules that these source sets declare. */
  moduleNamesOf(ids: readonly string[]): string[] {
    const paths = ids.flatMap((id) => [...(this.outputOf(id)?.units.keys() ?? [])]);
    const descriptors = paths.filter((path) => path.endsWith(descriptorName));
    return [...new Set(descriptors.flatMap((path) => descriptorOf(this.mirror.absolute(path))?.name ?? []))];
  }

  isAbstract(name: string): boolean {
    return this.apiOf(name)?.isAbstract ?? false;
  }

  /** The binary names of all that a class extends or implements, as far as the project declares it. */
  supertypesOf(name: string): string[] {
    const found = new Set(this.apiOf(name)?.supertypes);
    for (const each of found) for (const next of this.apiOf(each)?.supertypes ?? []) found.add(next);
    return [...found];
  }

  private apiOf(name: string): ClassApi | undefined {
    return (this.apis ??= apisOf(this.units().values())).get(name);
  }

  /** Those of a build, in its order. */
  setsOfBuild(folder: string): SourceSet[] {
    return this.model.sets.filter(({ kind, buildFolder }) => kind !== "plain" && buildFolder === folder);
  }

  /** Whether javac made classes with code of all these source sets. */
  isCompiled(ids: readonly string[]): boolean {
    return ids.every((id) => {
      const units = this.outputOf(id)?.units;
      return units !== undefined && [...units.values()].every(({ isStub, hasErrors }) => !isStub && !hasErrors);
    });
  }

  classFolderOf(id: string): string {
    // The build of a guessed source set is unknown, and so is its output folder.
    return this.placeOf(this.runtime.outputs.get(id) ?? ownOutputOf(this.mirror, id))!;
  }

  private classesIn(set: SourceSet): ClassFile[] {
    return remembered(this.classes, set.id, () => {
      const { classes = "", units = new Map<string, Unit>() } = this.outputOf(set.id) ?? {};
      const folder = this.classFolderOf(set.id);
      return [...units].flatMap(([source, { classFiles }]) =>
        classFiles.map((file): ClassFile => {
          const rest = slashed(file.slice(classes.length + 1));
          return { name: rest.slice(0, -".class".length).replaceAll("/", "."), path: `${folder}/${rest}`, source, set };
        }),
      );
    });
  }
}
