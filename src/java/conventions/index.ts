// The table of the ways in which something other than compiled code depends on a name: a framework derives a column or
// a property from it, or the JVM or reflection looks it up. The compiler sees none of them. A change compares these
// outer names before and after (../refactor/review/outer-names.ts), and java_unused does not call a declaration that
// has one certainly unused.
import type { Declared } from "../symbols/source.js";
import type { Codebase } from "./codebase.js";
import { plainConstructors } from "./creation.js";
import { boundProperties, boundTypeNames } from "./data-binding.js";
import { entryPoints, fxml, nativeMethods, serialization, testNames } from "./jvm.js";
import { mainClasses, reflection, services } from "./lookups.js";
import type { Convention, OuterName } from "./outer-name.js";
import {
  columns,
  derivedQueries,
  queryAttributes,
  springDataFields,
  storedEnumConstants,
  tables,
} from "./persistence.js";
import { beanNames, componentScan, configurationKeys, forms, requestParameters } from "./spring.js";

const conventions: Convention[] = [
  serialization,
  entryPoints,
  nativeMethods,
  testNames,
  fxml,
  reflection,
  services,
  mainClasses,
  plainConstructors,
  tables,
  columns,
  queryAttributes,
  derivedQueries,
  storedEnumConstants,
  springDataFields,
  boundProperties,
  boundTypeNames,
  requestParameters,
  forms,
  configurationKeys,
  beanNames,
  componentScan,
];

export function outerNamesOf(code: Codebase, declared: Declared): OuterName[] {
  return declared.declaration.name === "" ? [] : conventions.flatMap((convention) => convention(code, declared));
}
