import { groupBy } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import { nearNames } from "../../base/near-names.js";
import { clip } from "../../base/words.js";
import { admitsClass, type Launch } from "../../build/launch.js";
import { languageOf } from "../../files/languages.js";
import type { ClassFile } from "../../run/context/code.js";
import {
  patternOf,
  wildcards,
  type TestPattern,
  type TestRunRequest,
  type TestSelection,
} from "../../run/context/run.js";
import type { RunnableProject } from "../../run/plans/runnable-project.js";
import { candidatesOf, type Candidate as Class } from "../../run/tests/discovery.js";
import type { FailedTest } from "../../run/tests/history.js";
import type { Sources } from "../../session/sources.js";
import { lastSegment } from "../symbols/symbol-name.js";

interface Candidate extends Class {
  launch: Launch;
}

/** Gathers the tests of a run from the classes that the build's test tasks look at. */
export class TestSelector {
  readonly names: TestRunRequest["names"] = [];
  private readonly launches: Launch[];
  private readonly candidates: Candidate[];
  private readonly picked = new Map<Launch, TestSelection["owners"]>();

  constructor(private readonly project: RunnableProject) {
    this.launches = project.launches.filter(({ tests }) => tests);
    this.candidates = this.launches.flatMap((launch) =>
      candidatesOf(project.built, launch).map((each) => ({ ...each, launch })),
    );
  }

  get steps(): TestSelection[] {
    const chosen = this.launches.filter((launch) => this.picked.has(launch));
    return chosen.map((launch) => ({ launch, owners: new Map([...this.picked.get(launch)!].sort()) }));
  }

  /**
   * The same for a choice that includes the tests which only the build knows. The build tool is then told which classes
   * to skip, and runs everything else.
   */
  get stepsWithOthers(): TestSelection[] {
    return this.steps.map((step) => {
      const own = this.candidates.filter(({ launch }) => launch === step.launch);
      const isNamed = own.some((each) => step.owners.get(each.owner)?.classes.includes(each.name) && !isUsual(each));
      if (isNamed) return step;
      return {
        ...step,
        skipped: [...new Set(own.filter(isAdmitted).map(({ owner }) => owner))].filter(
          (owner) => !step.owners.has(owner),
        ),
      };
    });
  }

  get isEmpty(): boolean {
    return this.candidates.length === 0 && this.withOthers.length === 0;
  }

  /** The tasks of the build's `test` that may run tests which are not among our classes. */
  private get withOthers(): Launch[] {
    return this.launches.filter(({ tests }) => tests!.hasOtherTests && !tests!.isOnlyNamed);
  }

  /** Adds all that the build's `test` would run. */
  addAll(): boolean {
    return [this.addUsual(), this.addOthers().length > 0].includes(true);
  }

  /** Adds the tasks that have tests which only the build knows, and returns their ids. */
  addOthers(): string[] {
    for (const launch of this.withOthers) this.ownersOf(launch);
    return this.withOthers.map(({ id }) => id);
  }

  /** Adds the classes that the build's `test` would run and that `holds` accepts. */
  addUsual(holds: (candidate: Candidate) => boolean = () => true): boolean {
    const usual = this.candidates.filter((each) => holds(each) && isUsual(each));
    for (const each of usual) this.add(each);
    return usual.length > 0;
  }

  /** Adds a class, a method, a package, a file or a folder. `*` stands for any text. */
  addNamed(view: Pick<Sources, "existingPath">, given: string): void {
    const text = given.trim().replace("::", "#").replace(/\(.*/s, "");
    const [type = "", method] = text.split("#");
    const path = /[\\/]|\.(java|kt|groovy|scala)$/.test(type) ? view.existingPath(type) : undefined;
    if (path !== undefined && !path.endsWith(".java") && !languageOf(path)) {
      if (this.addUsual(({ source }) => `/${source}`.startsWith(`/${path}/`.replace("//", "/")))) return;
      throw new Failure("no_tests", `${given} holds no class that the build's tests include.`);
    }
    const matcher = classMatcher(type);
    const isNamed = (each: ClassFile): boolean => (path ? each.source === path : matcher.test(each.name));
    const named = this.candidates.filter((each) => isNamed(each) && (!path || each.name === each.owner));
    // A pattern means the classes that some task of the build would take.
    const wanted = type.includes("*")
      ? named.filter((each) => (type.endsWith("*") ? isUsual(each) : isAdmitted(each)))
      : named;
    const inherited = type.includes("*") ? [] : this.addInherited(isNamed, method);
    const { built } = this.project;
    const own =
      inherited.length > 0 ? wanted.filter(({ name }) => !built.isAbstract(name.replace(/\$[^$]*$/, ""))) : wanted;
    const patterns = [...this.addClasses(own, method), ...inherited];
    if (patterns.length === 0) patterns.push(...this.addInheritedNested(type, method));
    if (patterns.length > 0) return this.noteName(given, patterns);
    if (method === undefined && this.addUsual(({ name }) => `.${name}`.includes(`.${type}.`))) return;
    // Read `Order.sums` as `Order#sums`.
    if (method === undefined && /\p{Lu}[^.]*\.\p{Ll}[^.]*$/u.test(type))
      return this.addNamed(view, type.replace(/\.(?=[^.]*$)/, "#"));
    if (this.withOthers.length > 0 && /^[\p{ID_Continue}.$*]+(#[\p{ID_Continue}$* ]+)?$/u.test(text)) {
      for (const launch of this.withOthers) this.addUnknown(launch, type, method);
      return this.noteName(given, [{ type: `*${type}`, method }]);
    }
    const near = nearNames(
      clip(lastSegment(type), 200),
      this.candidates.map(({ owner }) => lastSegment(owner)),
      3,
    );
    const hint = near.length > 0 ? ` Did you mean ${[...new Set(near)].join(" or ")}?` : "";
    throw new Failure("no_tests", `No test class or package matches ${given}.${hint}`);
  }

  /** Adds a test that ran before. Returns false if its class is gone. */
  addKnown({ launch: id, owner, type, method }: FailedTest): boolean {
    const isInside =
      method !== undefined && `${type}$`.startsWith(`${owner}$`) && !method.startsWith("initializationError");
    const name = isInside ? method.replace(/\(.*/s, "") : undefined;
    const classes = this.candidates.filter((each) => each.name === (isInside ? type : owner));
    const launch = this.withOthers.find((each) => each.id === id) ?? this.withOthers[0];
    if (classes.length > 0) this.addClasses(classes, name);
    else if (launch) this.addUnknown(launch, owner, name);
    return classes.length > 0 || launch !== undefined;
  }

  private noteName(given: string, patterns: TestPattern[]): void {
    const types = [...new Set(patterns.map(({ type }) => patternOf({ type }).replace(/#\.\*$/, "")))];
    this.names.push({ given, pattern: `(${types.join("|")})${patternOf(patterns[0]!).replace(/^[^#]*/, "")}` });
  }

  /** A class that is named runs whatever the includes say, in the task that fits it best. Returns what must match. */
  private addClasses(classes: Candidate[], method: string | undefined, nested?: string): TestPattern[] {
    for (const same of groupBy(classes, ({ path }) => path).values()) {
      const usual = same.filter(isUsual);
      const best = same.find(isAdmitted) ?? same.find(({ launch }) => !launch.tests!.isOnlyNamed) ?? same[0]!;
      for (const each of usual.length > 0 ? usual : [best]) {
        const isWhole = method === undefined && each.name === each.owner && !nested;
        const only = isWhole ? undefined : { type: nested ?? each.name, method };
        this.add(each, only);
        const inner = this.candidates.filter(
          (other) => other.launch === each.launch && other.name.startsWith(`${each.name}$`),
        );
        for (const other of inner.filter(isAdmitted)) this.add(other, only);
      }
    }
    return classes.map(({ name }) => ({ type: nested ?? name, method }));
  }

  /**
   * The tests of an abstract class or an interface run in the classes that inherit them. So do the tests of a class
   * that is nested in one, which keep its name.
   */
  private addInherited(isNamed: (type: ClassFile) => boolean, method: string | undefined): TestPattern[] {
    const { built } = this.project;
    const all = built.classesOf(this.launches.flatMap(({ sets }) => sets));
    return all.filter(isNamed).flatMap(({ name }) => {
      const outer = name.replace(/\$[^$]*$/, "");
      return [
        ...(built.isAbstract(name) ? this.addClasses(this.heirsOf(name), method) : []),
        ...(outer !== name ? this.addClasses(this.heirsOf(outer), method, name) : []),
      ];
    });
  }

  /** `MemoryStoreTest.WhenEmpty`, where a superclass declares the nested class. */
  private addInheritedNested(type: string, method: string | undefined): TestPattern[] {
    const { built } = this.project;
    const [, outer, inner] = /^(.*\p{Lu}[^.]*)[.$]([^.$]+)$/u.exec(type) ?? [];
    const heirs = outer ? this.candidates.filter(({ name }) => classMatcher(outer).test(name)) : [];
    return heirs.flatMap((heir) => {
      const names = new Set(built.classesOf(heir.launch.sets).map(({ name }) => name));
      const nested = built
        .supertypesOf(heir.name)
        .map((name) => `${name}$${inner}`)
        .find((name) => names.has(name));
      return nested ? this.addClasses([heir], method, nested) : [];
    });
  }

  private heirsOf(name: string): Candidate[] {
    const { built } = this.project;
    return this.candidates.filter((each) => isAdmitted(each) && built.supertypesOf(each.name).includes(name));
  }

  private addUnknown(launch: Launch, type: string, method: string | undefined): void {
    this.add({ launch, owner: type, name: type }, method === undefined ? undefined : { type, method });
  }

  private ownersOf(launch: Launch): TestSelection["owners"] {
    if (!this.picked.has(launch)) this.picked.set(launch, new Map());
    return this.picked.get(launch)!;
  }

  private add({ launch, owner, name }: Pick<Candidate, "launch" | "owner" | "name">, only?: TestPattern): void {
    const owners = this.ownersOf(launch);
    const { classes, only: others } = owners.get(owner) ?? { classes: [], only: [] };
    owners.set(owner, {
      classes: [...new Set([...classes, name])],
      only: only && others ? [...others, only] : undefined,
    });
  }
}

/** A name may leave out its package, and write a nested class with a dot. */
function classMatcher(type: string): RegExp {
  return new RegExp(`^(.*[.$])?${wildcards(type).replaceAll("\\.", "[.$]")}$`, "u");
}

function isAdmitted({ launch, name }: Candidate): boolean {
  return admitsClass(launch.tests!, name);
}

function isUsual(candidate: Candidate): boolean {
  return !candidate.launch.tests!.isOnlyNamed && isAdmitted(candidate);
}
