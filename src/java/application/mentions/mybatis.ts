// Resolves properties in MyBatis's mappers: in result maps, in the parameters of statements, and in their conditions.
import type { TypeText } from "../../../jdtls/declaration-facts.js";
import type { Member } from "../model/described.js";
import { textOf } from "../model/merged.js";
import { simpleNameOf, type Program } from "../model/program.js";
import { propertyIn } from "../model/properties.js";
import { contentOf } from "../model/type-text.js";
import { readExpression, type Scope } from "./expressions.js";
import { tagsIn, withoutComments, type Tag } from "./markup.js";
import { columnPattern, readSql, type Storage } from "./sql.js";
import { blanked, partOf, segmentsOf, type Subject, type Text } from "./subject.js";

export function isMapperFile({ path, text }: Text): boolean {
  return path.endsWith(".xml") && /<(mapper\s+namespace|resultMap\s)/.test(text);
}

/** A class by its qualified name, or by the alias that MyBatis derives from its simple name. */
function typeNamed(program: Program, name: string | undefined): TypeText | undefined {
  if (name === undefined || name.includes(".")) return name?.replaceAll("$", ".");
  const fitting = program.mainTypes.filter((type) => simpleNameOf(type).toLowerCase() === name.toLowerCase());
  return fitting.length === 1 ? fitting[0]!.name : undefined;
}

/** A lone parameter without a name is the object whose properties the statement reads. */
export function statementScope(program: Program, method: Member | undefined, declared?: TypeText): Scope {
  const parameters = method?.parameters ?? [];
  const givenNames = parameters.map((each) =>
    textOf(program.direct(each, "org.apache.ibatis.annotations.Param"), "value"),
  );
  const lone = parameters.length === 1 && givenNames[0] === undefined ? parameters[0]!.type : undefined;
  const isMany = lone !== undefined && contentOf(lone) !== lone;
  return {
    root: method ? (isMany ? undefined : lone) : declared,
    variable: (name) => {
      if (lone !== undefined)
        return name === "_parameter" || (isMany && ["list", "collection", "array", parameters[0]!.name].includes(name))
          ? lone
          : undefined;
      return parameters.find((each, index) => [givenNames[index] ?? each.name, `param${index + 1}`].includes(name))
        ?.type;
    },
  };
}

/** The `#{…}` and `${…}` in a statement. */
export function readParameters(subject: Subject, text: Text, scopeAt: (index: number) => Scope): void {
  for (const { 0: all, index } of text.text.matchAll(/(?<=[#$]\{)[^,}]+/g))
    readExpression(subject, partOf(text, index, index + all.length), scopeAt(index), "mybatis");
}

const isStatement = ({ name }: Tag): boolean => /^(select|insert|update|delete|sql)$/.test(name);

/** Reads all but the SQL, and adds the columns and tables that the file gives the property. Returns the reader of the SQL. */
export function readMapper(subject: Subject, storage: Storage, whole: Text): () => void {
  const { program } = subject;
  const file = withoutComments(whole);
  const tags = tagsIn(file);
  const valueOf = (tag: Tag | undefined, ...names: string[]): string | undefined =>
    names.map((name) => tag?.attributes.get(name)?.text).find(Boolean);
  const mapper = program.named(
    valueOf(
      tags.find(({ name }) => name === "mapper"),
      "namespace",
    ) ?? "",
    file,
  );
  const filledBy = (tag: Tag | undefined): TypeText | undefined => {
    if (!tag) return undefined;
    const given = typeNamed(
      program,
      valueOf(tag, "ofType", "type", "resultType", ...(tag.name === "collection" ? [] : ["javaType"])),
    );
    const [outer, property] = [filledBy(tag.parent), valueOf(tag, "property")];
    return given ?? (outer && property ? contentOf(propertyIn(program, outer, property, file)?.type ?? "?") : outer);
  };
  const scopeOf = (tag: Tag | undefined): Scope => {
    if (!tag) return { variable: () => undefined };
    if (isStatement(tag)) {
      const method =
        mapper && tag.name !== "sql"
          ? program.methodsOf(mapper).find(([{ name }]) => name === valueOf(tag, "id"))?.[0]
          : undefined;
      return statementScope(program, method, typeNamed(program, valueOf(tag, "parameterType")));
    }
    const outer = scopeOf(tag.parent);
    const collection = tag.name === "foreach" ? tag.attributes.get("collection") : undefined;
    if (!collection) return outer;
    const listed = readExpression(subject, collection, outer, "mybatis");
    return {
      ...outer,
      variable: (name) => (name === valueOf(tag, "item") ? (listed ? contentOf(listed) : null) : outer.variable(name)),
    };
  };
  for (const tag of tags) {
    const [property, column, key] = ["property", "column", "keyProperty"].map((name) => tag.attributes.get(name));
    if (property) {
      const holder = filledBy(tag.parent);
      subject.follow(property, holder, segmentsOf(property.text), "mybatis");
      const isOurs = subject.names.includes(property.text) && subject.isIn(program.named(holder ?? "", file));
      if (column && isOurs) storage.columns.add(column.text.toLowerCase());
      if (column && (isOurs || storage.columns.has(column.text.toLowerCase())))
        subject.claim(column, { name: column.text, index: 0 }, "sql", isOurs ? "ours" : holder ? "other" : "unknown");
    }
    for (const text of [key, tag.attributes.get("test"), tag.name === "bind" ? tag.attributes.get("value") : undefined])
      if (text) readExpression(subject, text, scopeOf(tag), "mybatis");
    if (tag.name === "foreach") scopeOf(tag);
  }
  const statements = tags.filter(isStatement).map((tag) => ({ tag, body: partOf(file, tag.from, tag.to) }));
  for (const { tag, body } of statements) {
    const inner = tags.filter(({ start }) => tag.start <= start && start < tag.to);
    readParameters(subject, body, (index) =>
      scopeOf(inner.findLast(({ from, to }) => from <= tag.from + index && tag.from + index < to)),
    );
    const table = tag.name === "insert" ? /\binto\s+[`"]?(\w+)/i.exec(body.text)?.[1] : undefined;
    if (table && subject.isIn(program.named(scopeOf(tag).root ?? "", file))) storage.tables.add(table.toLowerCase());
  }
  return () => {
    const sqlOf = (text: string): string => blanked(text, /<\/?[\w:]+(?:[^<>"]|"[^"]*")*>|<!\[CDATA\[|\]\]>|&\w+;/g);
    for (const { tag, body } of statements) {
      // A fragment has the tables of the statements that include it.
      const users =
        tag.name === "sql" ? statements.filter((each) => each.body.text.includes(`refid="${valueOf(tag, "id")}"`)) : [];
      readSql(
        subject,
        storage,
        { ...body, text: sqlOf(body.text) },
        users.map((each) => sqlOf(each.body.text)).join(" "),
      );
      const result = tag.attributes.get("resultType");
      const selectsIt =
        /\*|<include/.test(body.text.replace(/\(\*\)/g, "")) || columnPattern(storage).test(sqlOf(body.text));
      if (result && selectsIt && subject.isIn(program.named(typeNamed(program, result.text) ?? "", file)))
        subject.claim(result, { name: result.text, index: 0 }, "row_mapping", "ours");
    }
  };
}
