// The project's types as the compiler describes them, with the questions that every framework asks of them by
// reflection: what a type inherits, which method overrides which, and which annotations apply.
import { basename } from "node:path";
import { groupBy, remembered } from "../../../base/collections.js";
import { some } from "../../../base/words.js";
import { versionOn } from "../../../build/frameworks.js";
import type { Module } from "../../../build/module.js";
import type { AnnotatedFact, TypeText } from "../../../jdtls/declaration-facts.js";
import type { Binder } from "../../../session/resolver.js";
import type { Sources } from "../../../session/sources.js";
import type { Declared } from "../../symbols/source.js";
import { lastSegment, qualifierOf } from "../../symbols/symbol-name.js";
import type { CallRole } from "./calls.js";
import { accessFlags, describeSources, type Call, type Description, type Member, type Type } from "./described.js";
import { mergedOf, type Merged, type MergeRules } from "./merged.js";
import { argumentsOf, boundOf, erasureOf, modern, substituted } from "./type-text.js";

/** A method that a class has: the one that runs, then all that it overrides. */
export type Overrides = [Member, ...Member[]];

const frameworkPackage =
  /\b(org\.springframework|(jakarta|javax)\.(ws\.rs|inject|enterprise|ejb|servlet|websocket|persistence|jms)|io\.(quarkus|micronaut|javalin|vertx|helidon)|org\.eclipse\.microprofile|com\.google\.inject|dagger|spark)\./;
export const namesFramework = (text: string): boolean => frameworkPackage.test(text);

/** Whether the project may use a framework at all, which is known without the compiler. */
export function hasFramework(view: Sources): boolean {
  const isFramework = (jar: string): boolean => /^(spring-(context|web)|quarkus-core)-\d/.test(basename(jar));
  return (
    view.project.modules.some(({ libraries }) => libraries.some(isFramework)) ||
    view.sources.some((path) => view.perFile(path, namesFramework))
  );
}

/** It is shared by all calls until a file changes. So it holds no view, which belongs to one call. */
export class Program {
  /** Of the project, tests included, in the order of their paths. */
  readonly types: Type[];
  readonly mainTypes: Type[];
  private readonly byName: Map<string, Type[]>;
  private readonly known = new Map<unknown, unknown>();
  private readonly rules: MergeRules;

  constructor(
    private readonly description: Description,
    readonly project: Sources["project"],
  ) {
    this.types = [...description.files.keys()].sort().flatMap((path) => description.files.get(path)!.types);
    this.mainTypes = this.types.filter(({ path }) => !project.isTest(path!));
    this.byName = groupBy(this.types, ({ name }) => name);
    const overridesByName = project.modules.some((module) => this.versionOf(module, "spring-core") < 7);
    this.rules = { typeNamed: (name) => this.named(name), overridesByName };
  }

  /** Computes a value once for each key. */
  once<T>(key: unknown, compute: () => T): T {
    return remembered(this.known, key, compute) as T;
  }

  private onceFor<T>(name: string, key: unknown, compute: () => T): T {
    return remembered(
      this.once(name, () => new Map<unknown, T>()),
      key,
      compute,
    );
  }

  get ofClassPath(): Map<string, unknown> {
    return this.description.ofClassPath;
  }

  get brokenFiles(): string[] {
    return [...this.description.files].flatMap(([path, { isBroken }]) => (isBroken ? path : []));
  }

  typesIn(path: string): Type[] {
    return this.description.files.get(path)?.types ?? [];
  }

  calls(role: CallRole): Call[] {
    const all = (): Call[] => [...this.description.files.values()].flatMap(({ calls }) => calls);
    return this.once("calls", () => groupBy(all(), (call) => call.role)).get(role) ?? [];
  }

  /** Two modules may each have a type of one name. `from` picks the one that a file sees. */
  named(type: TypeText, from?: { path?: string | undefined }): Type | undefined {
    const name = erasureOf(boundOf(type));
    const own = this.byName.get(name);
    if (!own) return this.description.libraries.get(name);
    if (own.length === 1 || from?.path === undefined) return own[0];
    const seen = [...this.modulesSeenBy(this.moduleOf(from))];
    return seen.map((module) => own.find((each) => this.moduleOf(each) === module)).find(Boolean) ?? own[0];
  }

  /** The type or member that the parser found. A member that Lombok generates gives the field that causes it. */
  find({ document, declaration }: Declared): Type | Member | undefined {
    const all = this.typesIn(document.path).flatMap((type) => [type, ...type.members]);
    return all.find(({ start }) => start === declaration.nameStart);
  }

  moduleOf({ path }: { path?: string | undefined }): Module {
    return this.project.moduleOf(path!)!;
  }

  /** The module, then all that it depends on. */
  modulesSeenBy(module: Module): Set<Module> {
    return this.onceFor("modules", module, () => {
      const seen = new Set([module]);
      for (const { dependsOn } of seen)
        for (const each of this.project.modules) if (dependsOn.includes(each.name)) seen.add(each);
      return seen;
    });
  }

  /** The main types that are on a module's class path. */
  typesSeenBy(module: Module): Type[] {
    const seen = this.modulesSeenBy(module);
    return this.onceFor("types", module, () => this.mainTypes.filter((type) => seen.has(this.moduleOf(type))));
  }

  /** The modules that no module with main code depends on. */
  get outermostModules(): Module[] {
    const filled = [...new Set(this.mainTypes.map((type) => this.moduleOf(type)))];
    const isInside = (module: Module, other: Module): boolean =>
      this.modulesSeenBy(other).has(module) && !this.modulesSeenBy(module).has(other);
    return filled.filter((module) => !filled.some((other) => isInside(module, other)));
  }

  hasLibrary(module: Module, name: RegExp): boolean {
    return module.libraries.some((jar) => name.test(basename(jar)));
  }

  /** Such as 6.1. NaN if the module lacks the library. */
  versionOf(module: Module, artifact: string): number {
    return parseFloat(versionOn(module.libraries, artifact) ?? "");
  }

  /** The class and its superclasses. */
  classesOf(type: Type): Type[] {
    const above = type.superclass === undefined ? undefined : this.named(type.superclass, type);
    return above && above !== type ? [type, ...this.classesOf(above)] : [type];
  }

  /** The type and its supertypes, in the order in which Spring searches them: interfaces before the superclass. */
  hierarchyOf(type: Type): Type[] {
    return this.onceFor("hierarchy", type, () => {
      const found = new Set<Type>();
      const add = (each: Type | undefined): void => {
        if (!each || found.has(each)) return;
        found.add(each);
        for (const name of [...each.interfaces, each.superclass ?? ""]) add(this.named(name, each));
      };
      add(type);
      return [...found];
    });
  }

  /** The project's types that extend or implement it. */
  subtypesOf(type: Type): Type[] {
    const pairs = (): [Type, Type][] =>
      this.types.flatMap((each) => this.hierarchyOf(each).map((above): [Type, Type] => [above, each]));
    const all = this.once("subtypes", () => groupBy(pairs(), ([above]) => above));
    return (all.get(type) ?? []).flatMap(([, each]) => (each === type ? [] : each));
  }

  /** The type and its supertypes, with its type arguments. */
  lineOf(text: TypeText, from?: { path?: string | undefined }): TypeText[] {
    const type = this.named(text, from);
    return [text, ...(type?.supertypes ?? []).map((each) => substituted(each, type!.variables, argumentsOf(text)))];
  }

  /** The supertype of this name, with its type arguments. */
  supertypeOf(type: Type | undefined, name: string): TypeText | undefined {
    return type && [type.name, ...type.supertypes].find((each) => modern(erasureOf(each)) === name);
  }

  /** A type in a member's signature, as it is for a class that has or inherits the member. */
  typeIn(heir: Type, { owner }: Member, text: TypeText): TypeText {
    if (owner === heir || !text.includes("#")) return text;
    return substituted(text, owner.variables, argumentsOf(this.supertypeOf(heir, modern(owner.name)) ?? ""));
  }

  methodsOf(type: Type): Overrides[] {
    return this.onceFor("methods", type, () => {
      const order = new Set([...this.classesOf(type), ...this.hierarchyOf(type)]);
      const all = [...order].flatMap(({ members }) => members.filter(({ kind }) => kind === "method"));
      const signatureOf = (method: Member): string => {
        const types = method.parameters!.map((each) => erasureOf(this.typeIn(type, method, each.type)));
        const home = has(method, "private") ? method.owner.name : "";
        return `${home} ${method.name} ${types.join().replace(/#[^,[]+/g, "java.lang.Object")}`;
      };
      const runs = (method: Member): boolean => !has(method, "abstract");
      return [...groupBy(all, signatureOf).values()].map((group): Overrides => {
        const isOverridden = (method: Member): boolean =>
          method.owner.kind === "interface" &&
          group.some((other) => other !== method && this.hierarchyOf(other.owner).includes(method.owner));
        const first = group.find((each) => runs(each) && !isOverridden(each)) ?? group[0]!;
        const rank = ({ owner }: Member): number => this.hierarchyOf(type).indexOf(owner);
        return [first, ...group.filter((each) => each !== first).sort((a, b) => rank(a) - rank(b))];
      });
    });
  }

  /** The annotations on a declaration, then their meta-annotations. */
  merged(annotated: Pick<AnnotatedFact, "annotations">): Merged[] {
    if (annotated.annotations.length === 0) return [];
    return this.onceFor("merged", annotated, () => mergedOf(annotated.annotations, this.rules));
  }

  /** The first annotation of one of the types on the first declaration that has one, meta-annotations included. */
  annotation(on: AnnotatedFact | AnnotatedFact[], ...types: string[]): Merged | undefined {
    for (const each of Array.isArray(on) ? on : [on]) {
      const found = this.merged(each).find(({ type }) => types.includes(type));
      if (found) return found;
    }
    return undefined;
  }

  /** The same without meta-annotations, for frameworks that do not follow them. */
  direct(on: AnnotatedFact | AnnotatedFact[], ...types: string[]): Merged | undefined {
    const all = (Array.isArray(on) ? on : [on]).flatMap((each) => this.merged(each));
    return all.find(({ type, depth }) => depth === 0 && types.includes(type));
  }

  /** The class's annotations, and those of its superclasses that are marked `@Inherited`. */
  withInherited(type: Type): Merged[] {
    const isInherited = ({ root }: Merged): boolean =>
      !!this.named(root.type)?.annotations.some((each) => each.type === "java.lang.annotation.Inherited");
    return this.classesOf(type).flatMap((each) => this.merged(each).filter((one) => each === type || isInherited(one)));
  }

  /** Whether an annotation's own type has one of these annotations. */
  isMarked({ declaration }: Merged, ...types: string[]): boolean {
    return !!declaration?.annotations.some(({ type }) => types.includes(modern(type)));
  }

  packageOf(type: Type): string {
    const outer = type.outer === undefined ? undefined : this.named(type.outer, type);
    return outer ? this.packageOf(outer) : qualifierOf(type.name);
  }

  /** `Outer.Inner`. */
  localNameOf(type: Type): string {
    const home = this.packageOf(type);
    return type.name.slice(home === "" ? 0 : home.length + 1);
  }

  /** `a.Outer$Inner`. */
  binaryNameOf(type: Type): string {
    const local = this.localNameOf(type);
    return type.name.slice(0, -local.length) + local.replaceAll(".", "$");
  }
}

export function programOf(view: Binder): Promise<Program> {
  return view.cached("program", async () => new Program(await describeSources(view), view.project));
}

export function warnOfBrokenFiles(view: Sources, program: Program): void {
  const broken = program.brokenFiles.filter((path) => !view.project.isTest(path));
  if (broken.length > 0)
    view.warn("code_has_errors", `Declarations in ${some(broken, 3)} do not compile, so some may be missing here.`);
}

export function has({ modifiers }: Type | Member, flag: keyof typeof accessFlags): boolean {
  return (modifiers & accessFlags[flag]) !== 0;
}

export function isMember(declaration: Type | Member): declaration is Member {
  return "owner" in declaration;
}

export function typeOf(declaration: Type | Member): Type {
  return isMember(declaration) ? declaration.owner : declaration;
}

/** Whether a framework could create one by itself. */
export function isConcrete(type: Type): boolean {
  return (type.kind === "class" || type.kind === "record") && !has(type, "abstract");
}

export function simpleNameOf({ name }: { name: string }): string {
  return lastSegment(name);
}
