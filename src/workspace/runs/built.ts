import { join, relative, sep } from "node:path";
import { isInside } from "../../base/folders.js";
import type { Launch, Runtime } from "../build/launch.js";
import type { BuildModel } from "../build/model.js";
import type { SourceSet } from "../build/source-set.js";
import type { Mirror } from "../mirror/mirror.js";
import type { Judge } from "../verdict/judge.js";
import type { Unit } from "../verdict/units.js";
import { RunningCode, type ClassFile } from "./code.js";

const slashed = (path: string): string => path.split(sep).join("/");

/** What javac has made of the project, and where the build would put it. It holds while the mirror does not change. */
export class Built {
  readonly runtime: Runtime;
  private readonly outer: string[];
  private readonly classes = new Map<string, ClassFile[]>();

  constructor(
    private readonly model: Pick<BuildModel, "sets" | "runtime">,
    readonly mirror: Mirror,
    private readonly judge: Pick<Judge, "outputOf">,
  ) {
    this.runtime = model.runtime;
    const outputs = [...this.runtime.outputs.values()].flatMap(({ classes, copies }) => [
      classes,
      ...copies.map(({ to }) => to),
    ]);
    this.outer = outputs.filter((folder) => !isInside(mirror.base, folder));
  }

  /** All of the project's classes, with the mirror's sources. */
  get code(): RunningCode {
    return new RunningCode(this.classesOf(this.model.sets.map(({ id }) => id)), [this.mirror.root]);
  }

  /** Those of the ids, in the order of the build. */
  sets(ids: readonly string[]): SourceSet[] {
    return this.model.sets.filter(({ id }) => ids.includes(id));
  }

  outputOf(id: string): ReturnType<Judge["outputOf"]> {
    return this.judge.outputOf(id);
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

  /** A launch's class path for the copy at `base`. */
  classPathIn(base: string, { classPath }: Launch): string[] {
    return classPath.map((entry) => (this.placeOf(entry) === undefined ? entry : join(base, this.placeOf(entry)!)));
  }

  classFolderOf(id: string): string {
    return this.placeOf(this.runtime.outputs.get(id)!.classes)!;
  }

  private classesIn(set: SourceSet): ClassFile[] {
    if (!this.classes.has(set.id)) {
      const { classes = "", units = new Map<string, Unit>() } = this.outputOf(set.id) ?? {};
      const folder = this.classFolderOf(set.id);
      const files = [...units].flatMap(([source, { classFiles }]) =>
        classFiles.map((file): ClassFile => {
          const rest = slashed(file.slice(classes.length + 1));
          return { name: rest.slice(0, -".class".length).replaceAll("/", "."), path: `${folder}/${rest}`, source, set };
        }),
      );
      this.classes.set(set.id, files);
    }
    return this.classes.get(set.id)!;
  }
}
