// Resolves the properties in the names of Spring Data's query methods, in the way of its PartTree and PropertyPath. It
// also finds the projections, which pick an entity's properties by name.
import { groupBy } from "../../../base/collections.js";
import type { TypeText } from "../../../jdtls/declaration-facts.js";
import { decapitalized } from "../../conventions/outer-name.js";
import { entityOfRepository, fragmentsOf } from "../frameworks/spring-proxies.js";
import type { Member, Type } from "../model/described.js";
import { textOf, withNested } from "../model/merged.js";
import { placeOf } from "../model/places.js";
import { has, simpleNameOf, type Program } from "../model/program.js";
import { propertiesOf, propertyIn } from "../model/properties.js";
import { argumentsOf, contentOf } from "../model/type-text.js";
import type { Subject } from "./subject.js";

const prefix = /^(find|read|get|query|search|stream|count|exists|delete|remove)(\p{Lu}.*?)??By/u;
const operator =
  /(Is)?(Between|(Not)?(Null|Like|Empty|Containing|In)|(Less|Greater)Than(Equal)?|Before|After|StartingWith|EndingWith|Near|Within|True|False|Not)$|(StartsWith|EndsWith|(Not)?Contains|Matches(Regex)?|Regex|Exists|Is|Equals)$/;
/** Their `Id` means the identifier, whatever its name. */
const reserved = /^(find|exists|delete|get|findAll|deleteAll|getReference)ById(InBatch)?$/;

/** Whether a property's name could be taken for a keyword in a method's name. */
export function readsAsKeyword(capitalized: string): boolean {
  return (
    /(And|Or|OrderBy)\p{Lu}|(Asc|Desc)($|\p{Lu})|Ignor(e|ing)Case|_/u.test(capitalized) || operator.test(capitalized)
  );
}

interface Step {
  holder: TypeText;
  name: string;
  index: number;
}

/** The longest head that is a property wins, and `_` forces a split. */
function stepsOf(program: Program, type: TypeText, source: string, index: number, from: Type): Step[] | undefined {
  const limit = source.includes("_", 1) ? source.indexOf("_", 1) : source.length;
  const ends = [limit, ...[...source.slice(0, limit).matchAll(/(?<=.)\p{Lu}/gu)].map((each) => each.index).reverse()];
  for (const end of ends) {
    const head = source.slice(0, end);
    const property = [decapitalized(head), head.replace(/^./u, (first) => first.toLowerCase())]
      .map((name) => propertyIn(program, type, name, from))
      .find(Boolean);
    if (!property) continue;
    const next = end + Number(source[end] === "_");
    const rest =
      next >= source.length ? [] : stepsOf(program, contentOf(property.type), source.slice(next), index + next, from);
    return rest && [{ holder: type, name: property.name, index }, ...rest];
  }
  return undefined;
}

/** The paths in a method's name, with their offsets. */
function criteriaOf(name: string): { source: string; index: number }[] {
  const start = prefix.exec(name)?.[0].length ?? name.length;
  const order = name.slice(start).search(/OrderBy(?=\p{Lu})/u);
  const end = order < 0 ? name.length : start + order;
  const split = (from: number, to: number, separator: RegExp): { source: string; index: number }[] => {
    const marks = [...name.slice(from, to).matchAll(separator)];
    const starts = [from, ...marks.map((mark) => from + mark.index + mark[0].length)];
    return starts.map((index, at) => ({ index, source: name.slice(index, marks[at] ? from + marks[at].index : to) }));
  };
  const tests = split(start, end, /(?<=.)(And|Or)(?=\p{Lu})/gu).map(({ source, index }) => ({
    index,
    source: source.replace(/(All)?Ignor(ing|e)Case/g, "").replace(operator, ""),
  }));
  return [
    ...tests,
    ...(order < 0 ? [] : split(end + "OrderBy".length, name.length, /(Asc|Desc)(?=\p{Lu}|$)/gu)),
  ].filter(({ source }) => source);
}

function namedQueries(program: Program): Set<string> {
  return program.once("named queries", () => {
    const all = program.types.flatMap(({ annotations }) => annotations.flatMap(withNested));
    return new Set(
      all.flatMap((each) => (/\.Named(Native)?Query$/.test(each.type) ? (textOf(each, "name") ?? []) : [])),
    );
  });
}

/** The methods that Spring Data has to implement for a repository, and whether it derives each from its name. */
export function queryMethodsOf(
  program: Program,
  repository: Type,
  entity: TypeText,
): { method: Member; isDerived: boolean }[] {
  const custom = fragmentsOf(program, repository, program.types).flatMap((type) => program.methodsOf(type));
  return program.methodsOf(repository).flatMap((overrides) => {
    const [method] = overrides;
    const isCustom = custom.some(
      ([{ name, parameters }]) => name === method.name && parameters!.length === method.parameters!.length,
    );
    if (method.owner.path === undefined || !has(method, "abstract") || isCustom) return [];
    const hasQuery = overrides.some((each) =>
      program.merged(each).some(({ type }) => /\.(\w*Query|Procedure|Aggregation)$/.test(type)),
    );
    const isNamed = namedQueries(program).has(`${simpleNameOf({ name: entity })}.${method.name}`);
    return { method, isDerived: !hasQuery && !isNamed && !reserved.test(method.name) };
  });
}

export function readRepositories(subject: Subject): void {
  const { program } = subject;
  const readings = program.types.flatMap((repository) => {
    const entity = entityOfRepository(program, repository);
    if (entity === undefined || !program.named(entity, repository)) return [];
    const methods = queryMethodsOf(program, repository, entity);
    if (subject.isIn(program.named(entity, repository)))
      for (const { method } of methods) readProjection(subject, repository, method);
    return methods
      .filter(({ method }) => subject.names.some((name) => method.name.toLowerCase().includes(name.toLowerCase())))
      .map(({ method, isDerived }) => {
        const steps = (isDerived ? criteriaOf(method.name) : []).flatMap(
          ({ source, index }) => stepsOf(program, entity, source, index, repository) ?? [],
        );
        const own = steps.filter(
          ({ holder, name }) => subject.names.includes(name) && subject.isIn(program.named(holder, repository)),
        );
        return { method, offsets: own.map(({ index }) => index) };
      });
  });
  for (const [method, all] of groupBy(readings, (each) => each.method)) {
    const { offsets } = all.find((each) => each.offsets.length > 0) ?? {};
    // Repositories of several entities may share the method, and then it cannot follow one of them.
    const isShared = all.some((each) => each.offsets.join() !== offsets?.join());
    if (offsets)
      subject.add({
        ...placeOf(method),
        kind: "derived_query",
        verdict: "ours",
        derived: isShared ? undefined : { method, offsets },
      });
  }
}

function readProjection(subject: Subject, repository: Type, method: Member): void {
  const { program } = subject;
  const returned = contentOf(program.typeIn(repository, method, method.type));
  const type = program.named(returned.startsWith("reactor.") ? (argumentsOf(returned)[0] ?? "") : returned, repository);
  const isWritten = program.merged(method).some((each) => each.type.endsWith("Query"));
  if (type?.path === undefined || isWritten || subject.isIn(type) || program.hierarchyOf(subject.owner).includes(type))
    return;
  if (
    type.kind !== "interface" &&
    type.kind !== "record" &&
    type.members.some(({ kind, parameters }) => kind === "constructor" && parameters!.length === 0)
  )
    return;
  for (const name of subject.names) {
    const [member] = propertiesOf(program, type).get(name)?.members ?? [];
    const isComputed = member && program.annotation(member, "org.springframework.beans.factory.annotation.Value");
    if (member && !isComputed) subject.add({ ...placeOf(member, type), kind: "projection", verdict: "ours" });
  }
}
