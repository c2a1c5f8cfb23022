// Hands each string of a Java file to the reader of its language, which follows from where the string is used.
import type { Document } from "../../../files/document.js";
import type { TypeText } from "../../../jdtls/declaration-facts.js";
import { outlineOf } from "../../symbols/source.js";
import { lastSegment } from "../../symbols/symbol-name.js";
import { enclosing } from "../../syntax/declaration.js";
import { entityOfRepository } from "../frameworks/spring-proxies.js";
import type { Call, Member } from "../model/described.js";
import { textOf } from "../model/merged.js";
import { isMember, typeOf, type Program } from "../model/program.js";
import { propertyIn } from "../model/properties.js";
import { argumentsOf, contentOf, erasureOf, modern } from "../model/type-text.js";
import { readExpression, type Scope } from "./expressions.js";
import { namesEntity, readJpql } from "./jpql.js";
import { readParameters, statementScope } from "./mybatis.js";
import { columnAnnotations, looksLikeSql, readSql, type Storage } from "./sql.js";
import { sitesOfString, stringsIn, type JavaString, type Site } from "./strings.js";
import { partOf, segmentsOf, type MentionKind, type Subject, type Text } from "./subject.js";

export interface Search {
  subject: Subject;
  storage: Storage;
  /** Matches every text that may mention the property. */
  clue: RegExp;
  beanNamed: (name: string) => TypeText | undefined;
}

export function readStrings(search: Search, document: Document): JavaString[] {
  const { subject, storage, clue } = search;
  const all = stringsIn(document);
  const relevant = all.filter(({ text }) => clue.test(text));
  const memberOf = ({ start }: JavaString): unknown => enclosing(outlineOf(document), start);
  for (const string of relevant) {
    const siblings =
      string.variable === undefined
        ? [string]
        : all.filter((each) => each.variable === string.variable && memberOf(each) === memberOf(string));
    const pieces = siblings.map(({ text }) => text).join(" ");
    const sites = sitesOfString(subject.program, document, string);
    // A constant that several queries share is read once, unless they differ in what it means.
    const whole = [...new Set(sites.map(({ value }) => value ?? pieces))].join(" ; ");
    if (sites[0] && readAt(search, string, sites[0], whole)) continue;
    if (namesEntity(subject.program, { ...string, text: pieces })) readJpql(subject, string, pieces, undefined, false);
    if (looksLikeSql(pieces)) readSql(subject, storage, string, siblings.length > 1 ? pieces : "");
  }
  return relevant;
}

/** The entity that a call of Panache is about. */
function entityOfCall(program: Program, { receiver: [on = ""], path, start }: Call): TypeText | undefined {
  // An inherited method that is called without a receiver gives only the library's class.
  const around = program.typesIn(path).findLast((type) => type.start! < start && program.supertypeOf(type, on));
  const type = program.named(on)?.path === undefined ? around : program.named(on, { path });
  const repository = type?.supertypes.find((each) => erasureOf(each).endsWith(".PanacheRepositoryBase"));
  return repository ? argumentsOf(repository)[0] : type?.name;
}

/** False if the site says nothing about the string. */
function readAt(search: Search, text: JavaString, site: Site, whole: string): boolean {
  const { subject, storage } = search;
  const { program } = subject;
  const { call, annotation, element = "", on } = site;
  if (call)
    readJpql(subject, text, whole, call.role === "queriesEntity" ? entityOfCall(program, call) : undefined, true);
  if (!annotation || !on) return !!call;
  const [type, member] = [modern(annotation.type), isMember(on) ? on : undefined];
  const name = lastSegment(type);
  const entity = entityOfRepository(program, typeOf(on));
  const paths = (from: TypeText | undefined, kind: MentionKind, follows = true): true => {
    for (const { 0: path, index } of text.text.matchAll(/[\p{L}\p{N}_$.]+/gu))
      subject.follow(text, from, segmentsOf(path, index), kind, { follows });
    return true;
  };
  const held = member && (textOf(annotation, "targetEntity") ?? (member.parameters?.[0] ?? member).type);
  if (
    /^(Query|NamedQuery|NativeQuery|NamedNativeQuery|HQL|SQL)$/.test(name) &&
    /^(value|query|countQuery)$/.test(element)
  ) {
    for (const { 0: all, index } of text.text.matchAll(/(?<=[:?]#\{)[^}]*/g))
      readExpression(subject, partOf(text, index, index + all.length), spelScope(search, member, entity), "spel");
    const isNative =
      /Native|SQL/.test(name) || textOf(annotation, "nativeQuery") === "true" || /\.(jdbc|r2dbc)\./.test(type);
    if (isNative) readSql(subject, storage, text, whole);
    else if (/\.jpa\.|^jakarta\.|^org\.hibernate\./.test(type)) readJpql(subject, text, whole, entity, true);
    return true;
  }
  if (columnAnnotations.includes(type) && /^(name|value)$/.test(element) && member) {
    subject.claim(text, { name: text.text, index: 0 }, "sql", subject.members.includes(member) ? "ours" : "other");
    return true;
  }
  if (type.startsWith("jakarta.persistence.")) {
    if (element === "mappedBy" || name === "OrderBy" || name === "MapKey") return paths(held, "attribute");
    if (/^(Attribute|Association)Override$/.test(name) && element === "name")
      return paths(held ?? on.name, "attribute");
    if (name === "NamedAttributeNode" && element === "value")
      return paths(site.around?.type.endsWith("EntityGraph") ? on.name : undefined, "attribute");
    return name === "MapsId" && paths(undefined, "attribute");
  }
  if (name === "EntityGraph" && element === "attributePaths") return paths(entity, "attribute");
  if (/^Json(IgnoreProperties|IncludeProperties|PropertyOrder)$/.test(name))
    return paths(held ?? on.name, "json", false);
  if (type === "org.mapstruct.Mapping" && member?.parameters) return readMapping(subject, text, member, element);
  if (type.startsWith("org.apache.ibatis.") && member) {
    if (element === "property") return paths(member.type, "mybatis");
    if (element === "keyProperty") readExpression(subject, text, statementScope(program, member), "mybatis");
    if (!/^(Select|Insert|Update|Delete)$/.test(name)) return false;
    readParameters(subject, text, () => statementScope(program, member));
    readSql(subject, storage, text, whole);
    return true;
  }
  const isSpel =
    name === "Value"
      ? text.text.includes("#{")
      : /^(key|condition|unless)$/.test(element) || /^(Pre|Post)(Authorize|Filter)$/.test(name);
  if (!isSpel || !type.startsWith("org.springframework.")) return false;
  readExpression(subject, text, spelScope(search, member, undefined, name === "Value"), "spel");
  return true;
}

function spelScope(
  { subject: { program }, beanNamed }: Search,
  member: Member | undefined,
  entity?: TypeText,
  seesBeans = false,
): Scope {
  const parameters = member?.parameters ?? [];
  const nameOf = (each: (typeof parameters)[number]): string =>
    textOf(
      program.direct(
        each,
        "org.springframework.data.repository.query.Param",
        "org.springframework.security.core.parameters.P",
      ),
      "value",
    ) ?? each.name;
  /** The entity of the repositories that return this projection. */
  const projected = (): TypeText | undefined => {
    const returning = program.types.filter(({ members }) =>
      members.some(({ type }) => contentOf(type) === member?.owner.name),
    );
    const entities = new Set(returning.flatMap((type) => entityOfRepository(program, type) ?? []));
    return entities.size === 1 ? [...entities][0] : undefined;
  };
  return {
    variable: (name) => {
      const parameter = parameters.find((each, index) =>
        [`#${nameOf(each)}`, `#p${index}`, `#a${index}`].includes(name),
      );
      if (parameter) return parameter.type;
      if (name === "#result")
        return member && erasureOf(member.type) === "java.util.Optional" ? contentOf(member.type) : member?.type;
      if (name === "returnObject") return member?.type;
      if (name === "filterObject")
        return member && parameters.every(({ type }) => contentOf(type) === type) ? contentOf(member.type) : null;
      if (name === "target" && seesBeans) return entity ?? projected() ?? null;
      return name.startsWith("@") || seesBeans ? beanNamed(name.replace("@", "")) : undefined;
    },
  };
}

/** A source starts at a parameter's name or, if there is just one source, at its properties. */
function readMapping(subject: Subject, text: Text, method: Member, element: string): boolean {
  const { program } = subject;
  const isTarget = (each: Pick<Member, "annotations" | "name">): boolean =>
    !!program.direct(each, "org.mapstruct.MappingTarget");
  const sources = method.parameters!.filter(
    (each) => !isTarget(each) && !program.direct(each, "org.mapstruct.Context", "org.mapstruct.TargetType"),
  );
  const target = method.parameters!.find(isTarget) ?? method;
  const [head, ...rest] = segmentsOf(text.text);
  if (!head || !/^(source|target|dependsOn)$/.test(element)) return false;
  const lone = element === "source" ? (sources.length === 1 ? sources[0] : undefined) : target;
  // With one source, its property wins over the parameter of the same name.
  const isProperty = lone && propertyIn(program, lone.type, head.name, text);
  const parameters = element === "source" ? sources : target === method ? [] : [target];
  const named = isProperty ? undefined : parameters.find(({ name }) => name === head.name);
  if (named) subject.claim(text, head, "mapstruct", "other");
  subject.follow(text, (named ?? lone)?.type, named ? rest : [head, ...rest], "mapstruct");
  return true;
}
