import type { Binding } from "../../jdtls/facts.js";
import type { Binder } from "../../session/resolver.js";
import { lineage, type Declaration } from "../syntax/declaration.js";
import { factAt, overriddenBy } from "./bindings.js";
import { nameSpan, type Declared } from "./source.js";
import { lastSegment } from "./symbol-name.js";

// Ways in which a declaration is reached without being named in code.

const inertAnnotation =
  /^(Override|Deprecated|SuppressWarnings|SafeVarargs|FunctionalInterface|Serial|Documented|Retention|Target|Inherited|Repeatable|Generated|VisibleForTesting|Nullable|Non[nN]ull|NullMarked|CheckForNull|CheckReturnValue|CanIgnoreReturnValue|GuardedBy|Immutable|ThreadSafe|SuppressFBWarnings|Slf4j|Log4j2?|Log|SneakyThrows)$/;

const testAnnotation = /^(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|Property)$/;
const testHook =
  /^((Before|After)(Each|All|Class|Method|Test|Suite|Groups)?|DataProvider|Parameters|(Class)?Rule|RegisterExtension)$/;

/** The members that serialization looks for, each as its name with the parameters that it must have. */
const serializationHooks = new Set(
  `serialVersionUID serialPersistentFields writeObject(ObjectOutputStream) readObject(ObjectInputStream)
  readObjectNoData() writeReplace() readResolve()`.split(/\s+/),
);

/** Each as its name and its number of parameters. */
export const objectMethods = new Set(["toString/0", "hashCode/0", "equals/1", "clone/0", "finalize/0"]);

function annotationsOf({ annotations }: Declaration): string[] {
  return annotations.map(lastSegment);
}

/** An annotation through which a framework may reach it. */
export function frameworkAnnotation(declaration: Declaration): string | undefined {
  return annotationsOf(declaration).find((name) => !inertAnnotation.test(name));
}

/** A JUnit or TestNG test method. TestNG's `@Test` on a class and JUnit 3's naming rule count too. */
export function isTestMethod(method: Declaration): boolean {
  const { kind, name, modifiers, parent } = method;
  if (kind !== "method" || !parent) return false;
  const isByName = name.startsWith("test") && parent.supertypes.some((type) => /Test(Case)?$/.test(type));
  const isImplied = modifiers.includes("public") && (isByName || annotationsOf(parent).includes("Test"));
  return isImplied || annotationsOf(method).some((annotation) => testAnnotation.test(annotation));
}

/** A method through which the JVM starts a program or an agent. */
export function isMain({ kind, name, modifiers, type, parameters = [] }: Declaration): boolean {
  if (kind !== "method" || type !== "void" || modifiers.includes("private")) return false;
  const types = parameters.map((each) => lastSegment(each.type.replace("...", "[]"))).join();
  return name === "main" ? types === "" || types === "String[]" : name === "premain" || name === "agentmain";
}

/** Called by the JVM or by a test runner. A type that holds an entry point is one. */
export function isEntryPoint(declaration: Declaration): boolean {
  if (declaration.typeName !== undefined) return declaration.children.some(isEntryPoint);
  return (
    isMain(declaration) ||
    isTestMethod(declaration) ||
    annotationsOf(declaration).some((annotation) => testHook.test(annotation))
  );
}

export function isSerializationHook({ kind, name, modifiers, parameters }: Declaration): boolean {
  const list = parameters ? `(${parameters.map(({ type }) => lastSegment(type)).join()})` : "";
  const isPrivateEnough = !/^(write|read)Object/.test(name) || modifiers.includes("private");
  return serializationHooks.has(name + list) && modifiers.includes("static") === (kind === "field") && isPrivateEnough;
}

/** Whether code outside the workspace can name it. */
export function isPublicApi(declaration: Declaration): boolean {
  return lineage(declaration).every(({ modifiers, kind, parent }) => {
    const isImplied = kind === "enumConstant" || parent?.kind === "interface" || parent?.kind === "annotation";
    return (
      modifiers.includes("public") || modifiers.includes("protected") || (isImplied && !modifiers.includes("private"))
    );
  });
}

export function isVirtual({ kind, modifiers }: Declaration): boolean {
  return kind === "method" && !modifiers.includes("static") && !modifiers.includes("private");
}

/** Whether a method overrides or implements another, or is a record's accessor. */
export async function isOverride(view: Binder, method: Declared, byCompiler?: boolean): Promise<boolean> {
  const { name, parameters = [], parent } = method.declaration;
  if (!isVirtual(method.declaration)) return false;
  const isAccessor = parameters.length === 0 && parent?.parameters?.some((component) => component.name === name);
  const isMarked = annotationsOf(method.declaration).includes("Override");
  if (isMarked || isAccessor || objectMethods.has(`${name}/${parameters.length}`)) return true;
  if (parent?.supertypes.length === 0) return false;
  return byCompiler ?? (await overriddenMethods(view, method)).length > 0;
}

/** All that a method of the workspace overrides or implements, the nearest first. */
export async function overriddenMethods(view: Binder, method: Declared): Promise<Binding[]> {
  const fact = await factAt(view, nameSpan(method));
  return fact ? overriddenBy(fact) : [];
}
