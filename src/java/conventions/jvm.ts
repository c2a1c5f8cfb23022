// The names that the JVM, serialization and test runners go by.
import { symbolOf } from "../symbols/naming.js";
import { isMain, isSerializationHook, isTestMethod } from "../symbols/roles.js";
import { isType } from "../syntax/declaration.js";
import { annotationAmong, annotationsOn, valueOf } from "./annotations.js";
import type { Convention } from "./outer-name.js";

export const serialization: Convention = (_, { declaration }) => {
  const { kind, name, modifiers, parent } = declaration;
  if (isSerializationHook(declaration)) return [{ use: `serialization looks for ${name} by name`, kind: "hook" }];
  const isStored = kind === "field" && !modifiers.includes("static") && !modifiers.includes("transient");
  const has = (hook: string): boolean => parent!.children.some((each) => each.name === hook);
  // With a fixed version, a stream from before a rename still loads, and the field is silently left empty.
  return isStored && has("serialVersionUID") && !has("serialPersistentFields")
    ? [{ use: `serialized objects hold it as "${name}"`, kind: "data" }]
    : [];
};

export const entryPoints: Convention = (_, { declaration }) =>
  isMain(declaration) ? [{ use: `the JVM calls it as ${declaration.name}`, kind: "entry" }] : [];

export const nativeMethods: Convention = (_, declared) =>
  declared.declaration.modifiers.includes("native")
    ? [{ use: `a native library implements it as ${symbolOf(declared)}`, kind: "label" }]
    : [];

/** Maven's Surefire and Failsafe pick test classes by name, and JUnit 3 picks methods by name. */
export const testNames: Convention = ({ view }, declared) => {
  const { document, declaration } = declared;
  const { name, parent, children, modifiers, annotations } = declaration;
  if (isType(declaration)) {
    const plugin = /^Test|Tests?$|TestCase$/.test(name) ? "Surefire" : /^IT|IT$|ITCase$/.test(name) && "Failsafe";
    const isRun = plugin && !parent && !modifiers.includes("abstract") && children.some(isTestMethod);
    return isRun && view.project.moduleOf(document.path)?.kind === "maven"
      ? [{ use: `Maven's ${plugin} runs it because of its name`, kind: "label" }]
      : [];
  }
  if (annotations.length === 0 && name.startsWith("test") && isTestMethod(declaration))
    return [{ use: "JUnit 3 runs it because its name starts with test", kind: "label" }];
  const source = annotationAmong(annotationsOn(declared), "MethodSource FieldSource");
  if (!source) return [];
  const value = valueOf(source, "value") ?? name;
  const keptBy = { type: `org.junit.jupiter.params.provider.${source.name}`, element: "value", value };
  return [
    { use: `JUnit takes its arguments from "${value}"`, kind: "label", keptBy, follows: (other) => other === value },
  ];
};

export const fxml: Convention = (_, declared) => {
  const { kind, name } = declared.declaration;
  const isBound = kind !== "constructor" && annotationAmong(annotationsOn(declared), "FXML");
  return isBound ? [{ use: `JavaFX binds it to FXML as "${name}"`, kind: "data" }] : [];
};
