// The constructor without parameters, through which frameworks and reflection make objects. A class loses the one that
// the compiler supplies as soon as it declares any other.
import { symbolOf } from "../symbols/naming.js";
import type { Declared } from "../symbols/source.js";
import { annotationAmong, annotationsOn } from "./annotations.js";
import { membersOf, ownerOf, type Clue, type Codebase } from "./codebase.js";
import { formatsOf } from "./data-binding.js";
import { services } from "./lookups.js";
import type { Convention } from "./outer-name.js";
import { mappingOf } from "./persistence.js";

const creationByLiteral = /([\p{L}\p{N}_$]+)\s*\.\s*class\s*\.\s*(?:get(?:Declared)?Constructor|newInstance)\(\s*\)/gu;
const createsByLiteral: Clue = (text) => text.search(creationByLiteral) >= 0;

function creatorsOf(code: Codebase, type: Declared): string[] {
  const hasCreator = membersOf(type).some((each) => annotationAmong(annotationsOn(each), "JsonCreator JsonbCreator"));
  const reflected = code.once("created by reflection", () =>
    code
      .documentsWith(createsByLiteral)
      .flatMap((document) =>
        [...document.text.matchAll(creationByLiteral)].flatMap(([, name]) => code.typesMeant(document, name!)),
      )
      .map(symbolOf),
  );
  return [
    ...(mappingOf(type) ? ["JPA"] : []),
    ...(hasCreator ? [] : formatsOf(code, type).map((format) => `the library that reads ${format}`)),
    ...(services(code, type).length > 0 ? ["ServiceLoader"] : []),
    ...(reflected.includes(symbolOf(type)) ? ["reflection"] : []),
  ];
}

/** The name belongs to that constructor if it is written out, and otherwise to the class. */
export const plainConstructors: Convention = (code, declared) => {
  const type = ownerOf(declared);
  if (type.declaration.kind !== "class") return [];
  const all = type.declaration.children.filter(({ kind }) => kind === "constructor");
  const isSupplied = all.length === 0 || annotationAmong(annotationsOn(type), "NoArgsConstructor") !== undefined;
  const holder = all.find(({ parameters }) => parameters!.length === 0) ?? (isSupplied ? type.declaration : undefined);
  if (holder !== declared.declaration) return [];
  return creatorsOf(code, type).map((creator) => ({
    use: `${creator} makes its objects with a constructor without parameters`,
    kind: "data",
  }));
};
