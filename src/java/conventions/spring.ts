// The names that Spring derives from the code: of request parameters, configuration keys and beans.
import { tokensOf } from "../symbols/identifiers.js";
import { symbolOf } from "../symbols/naming.js";
import { outlineOf, type Declared } from "../symbols/source.js";
import { isType } from "../syntax/declaration.js";
import { annotationAmong, annotationsOn, parametersOf, typeWordsOf, valueOf } from "./annotations.js";
import { closureOf, declarationsOf, membersOf, ownerOf, type Clue, type Codebase } from "./codebase.js";
import { decapitalized, type Convention, type OuterName } from "./outer-name.js";
import { propertyPartOf } from "./properties.js";

const web = /^(org\.springframework|io\.micronaut)\./;
const requestParts =
  "PathVariable RequestParam RequestHeader RequestPart CookieValue MatrixVariable RequestAttribute SessionAttribute QueryValue";

export const requestParameters: Convention = (_, method) => {
  if (method.declaration.kind !== "method" || method.declaration.annotations.length === 0) return [];
  const isHandler = annotationsOn(method).some(
    ({ name, packages }) => name.endsWith("Mapping") && packages.some((each) => web.test(each)),
  );
  return parametersOf(method).flatMap(({ name, annotations, typeWords }, parameter): OuterName[] => {
    const part = annotationAmong(annotations, requestParts, web);
    // Spring takes a plain value without an annotation as a request parameter.
    const isPlain =
      isHandler && annotations.length === 0 && /^(String|Integer|Long|Boolean|Double|UUID|)$/.test(typeWords.join());
    if (part ? /Map$/.test(typeWords[0] ?? "") : !isPlain) return [];
    const value = valueOf(part, "value", "name") ?? name;
    const type = part && `${part.packages.find((each) => web.test(each))}.${part.name}`;
    const keptBy = type ? { type, element: "value", value, parameter } : undefined;
    return [{ use: `it takes "${value}" from the request`, kind: "label", keptBy }];
  });
};

const hasViews: Clue = (text) => /@(\w+\.)*Controller\b|@RestController/.test(text);

/** The parameters of handlers that Spring MVC fills from a form or a query, with the types that they may mean. */
function formsOf(code: Codebase): { type: string; isInModel: boolean }[] {
  return code.once("forms", () =>
    code
      .documentsWith(hasViews)
      .flatMap(declarationsOf)
      .flatMap((method) => {
        const own = annotationsOn(method);
        if (!own.some(({ name, packages }) => name.endsWith("Mapping") && packages.some((each) => web.test(each))))
          return [];
        const hasView = !annotationAmong([...own, ...annotationsOn(ownerOf(method))], "RestController ResponseBody");
        return parametersOf(method)
          .filter(({ annotations }) => annotations.every(({ name }) => /^(Valid|Validated|ModelAttribute)$/.test(name)))
          .flatMap(({ annotations, typeWords }) => {
            const isInModel =
              hasView && valueOf(annotationAmong(annotations, "ModelAttribute"), "value", "name") === undefined;
            return code
              .typesMeant(method.document, typeWords[0] ?? "")
              .map((type) => ({ type: symbolOf(type), isInModel }));
          });
      }),
  );
}

export const forms: Convention = (code, declared) => {
  const all = formsOf(code);
  if (all.length === 0) return [];
  if (isType(declared.declaration)) {
    const isInModel = all.some((form) => form.isInModel && form.type === symbolOf(declared));
    return isInModel
      ? [{ use: `views get it from Spring MVC as "${decapitalized(declared.declaration.name)}"`, kind: "data" }]
      : [];
  }
  const part = propertyPartOf(code, declared);
  const heirs = part?.canSet ? code.withSubtypes(ownerOf(declared)).map(symbolOf) : [];
  return all.some(({ type }) => heirs.includes(type))
    ? [{ use: `it is set from the request parameter "${part!.name}"`, kind: "data" }]
    : [];
};

const hasConfiguration: Clue = (text) => text.includes("ConfigurationProperties");

export const configurationKeys: Convention = (code, member) => {
  const part = propertyPartOf(code, member);
  if (!part) return [];
  const typesIn = (declared: Declared): Declared[] =>
    typeWordsOf(declared).flatMap((word) => code.typesMeant(declared.document, word));
  const bound = code.once("configuration types", () => {
    const roots = code
      .documentsWith(hasConfiguration)
      .flatMap(declarationsOf)
      .filter((each) => annotationAmong(annotationsOn(each), "ConfigurationProperties"))
      .flatMap((each) => (isType(each.declaration) ? each : typesIn(each)));
    const held = (type: Declared): Declared[] =>
      membersOf(type)
        .filter((each) => propertyPartOf(code, each))
        .flatMap(typesIn);
    return new Set(closureOf(roots, (type) => [...code.withSupertypes(type), ...held(type)]).map(symbolOf));
  });
  const isSet = part.canSet || part.canGet || member.declaration.modifiers.includes("final");
  return isSet && bound.has(symbolOf(ownerOf(member)))
    ? [
        {
          use: `it is ${part.role === "getter" ? "reached" : "set"} by the configuration key "${part.name}"`,
          kind: "data",
        },
      ]
    : [];
};

const components =
  "Component Service Repository Controller RestController Configuration ControllerAdvice RestControllerAdvice";
const spring = /^org\.springframework\./;
const namesBeans: Clue = (text) => /Qualifier|getBean|DependsOn|@Resource|@Named|@Bean\b|"[^"\n]*@\w+\./.test(text);

/** A bean's name matters only where something asks for the bean by name. */
export const beanNames: Convention = (code, declared) => {
  const { name, type: result } = declared.declaration;
  const isClass = isType(declared.declaration);
  const mark = annotationAmong(annotationsOn(declared), isClass ? components : "Bean", spring);
  if (!mark) return [];
  const value = valueOf(mark, "value", "name") ?? (isClass ? decapitalized(name) : name);
  const documents = code.documentsWith(namesBeans);
  const isSpelled = documents.some((document) =>
    tokensOf(document).texts.some(
      (text, at, all) =>
        (text === `"${value}"` && all[at - 2] !== mark.name) || (text.startsWith('"') && text.includes(`@${value}.`)),
    ),
  );
  // Among several beans of one type, Spring picks the one with the name of the field or parameter.
  const hasRival = (): boolean =>
    documents
      .flatMap(declarationsOf)
      .some(
        (each) =>
          each.declaration.type === result &&
          each.declaration.name !== name &&
          annotationAmong(annotationsOn(each), "Bean", spring),
      );
  const keptBy = { type: `${mark.packages.find((each) => spring.test(each))}.${mark.name}`, element: "value", value };
  const use = `Spring knows it as the bean "${value}"`;
  const isNested = isClass && declared.declaration.parent !== undefined;
  const isExplicit = valueOf(mark, "value", "name") !== undefined;
  return isSpelled || isExplicit || (!isClass && hasRival())
    ? [{ use, kind: "label", keptBy: isNested ? undefined : keptBy }]
    : [];
};

const hasApplication: Clue = (text) => text.includes("SpringBootApplication");
const hasComponent: Clue = (text) => text.includes("org.springframework.") || text.includes(".persistence.");

function isScanned(application: Declared, type: Declared): boolean {
  const mark = annotationAmong(annotationsOn(application), "SpringBootApplication");
  const given = [mark, annotationAmong(annotationsOn(application), "ComponentScan")]
    .flatMap((each) => [...(each?.values.values() ?? [])].flat())
    .flatMap((text) => /^"([\w.]+)"$/.exec(text)?.[1] ?? []);
  const roots = given.length > 0 ? given : [outlineOf(application.document).packageName];
  return roots.some((root) => root === "" || symbolOf(type).startsWith(`${root}.`));
}

function applicationsOf(code: Codebase): Declared[] {
  const isApplication = (each: Declared): boolean => !!annotationAmong(annotationsOn(each), "SpringBootApplication");
  return code.once("applications", () =>
    code.documentsWith(hasApplication).flatMap(declarationsOf).filter(isApplication),
  );
}

/** Spring Boot finds components and entities in the package of the application's class, and below it. */
export const componentScan: Convention = (code, type) => {
  if (!isType(type.declaration) || type.declaration.annotations.length === 0) return [];
  const isComponent = (each: Declared): boolean => !!annotationAmong(annotationsOn(each), `${components} Entity`);
  const applications = applicationsOf(code);
  if (!applications.some(({ declaration }) => declaration === type.declaration)) {
    const isFound = isComponent(type) && applications.some((application) => isScanned(application, type));
    return isFound ? [{ use: "Spring Boot finds it by scanning the application's package", kind: "label" }] : [];
  }
  const all = code.documentsWith(hasComponent).flatMap(declarationsOf).filter(isComponent);
  return all.length > 0 && all.every((each) => isScanned(type, each))
    ? [{ use: "its package holds all components, which Spring Boot finds by scanning it", kind: "label" }]
    : [];
};
