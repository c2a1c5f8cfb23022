// Finds a property's column in SQL and in Liquibase's changelogs. A name is resolved where its statement leaves one table
// that it can belong to.
import { decapitalized } from "../../conventions/outer-name.js";
import type { Type } from "../model/described.js";
import { escaped } from "../model/endpoints.js";
import { textOf } from "../model/merged.js";
import { has, simpleNameOf, type Program } from "../model/program.js";
import { propertiesOf, type Property } from "../model/properties.js";
import { blanked, type Subject, type Text, type Verdict } from "./subject.js";

const jpa = "jakarta.persistence";
const relational = "org.springframework.data.relational.core.mapping";
const plus = "com.baomidou.mybatisplus.annotation";
export const columnAnnotations = [
  `${jpa}.Column`,
  `${jpa}.JoinColumn`,
  `${relational}.Column`,
  `${plus}.TableField`,
  `${plus}.TableId`,
];

export function snakeCase(name: string): string {
  return name.replace(/(?<=[\p{Ll}\p{N}])\p{Lu}/gu, "_$&").toLowerCase();
}

/** In lower case and without quotes. Whether a naming strategy applies is not known, so both spellings count. */
function spellingsOf(name: string): string[] {
  const bare = name.replace(/["`[\]]/g, "").replace(/.*\./, "");
  return [...new Set([bare.toLowerCase(), snakeCase(bare)])];
}

function tablesOf(program: Program, type: Type): string[] {
  const given = textOf(
    program.direct(type, `${jpa}.Table`, `${relational}.Table`, `${plus}.TableName`),
    "name",
    "value",
  );
  const entity = program.direct(type, `${jpa}.Entity`, `${relational}.Table`, `${plus}.TableName`);
  const root = program.classesOf(type).findLast((each) => program.direct(each, `${jpa}.Entity`));
  const isShared =
    root &&
    root !== type &&
    (textOf(program.direct(root, `${jpa}.Inheritance`), "strategy") ?? "SINGLE_TABLE") === "SINGLE_TABLE";
  if (entity && isShared) return tablesOf(program, root);
  return entity ? spellingsOf(given ?? textOf(entity, "name") ?? decapitalized(simpleNameOf(type))) : [];
}

function columnsOf(program: Program, { name, members }: Pick<Property, "name" | "members">): string[] {
  const isLeftOut =
    members.some((each) => has(each, "transient")) ||
    program.direct(members, `${jpa}.Transient`, `${jpa}.ManyToMany`, `${jpa}.OneToMany`);
  if (isLeftOut) return [];
  const given = textOf(program.direct(members, ...columnAnnotations), "name", "value");
  const isJoin = program.direct(members, `${jpa}.ManyToOne`, `${jpa}.OneToOne`);
  return spellingsOf(given ?? (isJoin ? `${name}_id` : name));
}

/** Where a property is stored. MyBatis's files add to it. */
export interface Storage {
  columns: Set<string>;
  tables: Set<string>;
}

export function storageOf(subject: Subject): Storage {
  const { program, members, names, heirs } = subject;
  const isEmbeddable = heirs.some((each) => program.direct(each, `${jpa}.Embeddable`));
  const holders = isEmbeddable
    ? program.types.filter((type) =>
        [...propertiesOf(program, type).values()].some((each) => subject.isIn(program.named(each.type, type))),
      )
    : [];
  return {
    columns: new Set((subject.hasState ? names : []).flatMap((name) => columnsOf(program, { name, members }))),
    tables: new Set([...heirs, ...holders].flatMap((type) => tablesOf(program, type))),
  };
}

/** The columns of each table that an entity of the project is stored in. */
function knownTables(program: Program): Map<string, Set<string>> {
  return program.once("tables", () => {
    const tables = new Map<string, Set<string>>();
    for (const type of program.types) {
      for (const table of tablesOf(program, type)) {
        const columns = [...propertiesOf(program, type).values()].flatMap((each) => columnsOf(program, each));
        tables.set(table, new Set([...(tables.get(table) ?? []), ...columns]));
      }
    }
    return tables;
  });
}

const name = '[`"[]?([\\p{L}_][\\p{L}\\p{N}_$]*)[`"\\]]?';
const clause =
  "(?<!\\b(?:on|key|for|do)\\s+)update|from|join|into|references|table(?:\\s+if(?:\\s+not)?\\s+exists)?(?:\\s+only)?|index\\s+(?:if\\s+not\\s+exists\\s+)?(?:\\S+\\s+)?on";
const tableUse = new RegExp(
  `\\b(${clause})\\s+(?:[\\w\`"]+\\.)?${name}(?=(?:\\s+as)?(?:\\s+(\\w+))?((?:\\s*,\\s*\\w+(?:\\s+\\w+)?)*))`,
  "giu",
);
const ignored = /--.*|\/\*[^]*?\*\/|'(?:[^'\\]|\\[^])*'|[#$]\{[^}]*\}/g;

export function looksLikeSql(text: string): boolean {
  return /\b(select\s[^]*\sfrom|insert\s+into|merge\s+into|update\s+\S+\s+set|delete\s+from|(create|alter)\s+(table|index))\s/i.test(
    text,
  );
}

export function columnPattern({ columns }: Storage): RegExp {
  return new RegExp(
    `(?<![\\p{L}\\p{N}_$:@])(?:${[...columns].map(escaped).join("|") || "(?!)"})(?![\\p{L}\\p{N}_$])`,
    "giu",
  );
}

/** `context` is more of the statement, of which the text is a part. */
export function readSql(subject: Subject, storage: Storage, text: Text, context = ""): void {
  const known = knownTables(subject.program);
  const pattern = columnPattern(storage);
  const code = blanked(text.text, ignored);
  const unnamed = new Set<string>();
  for (const { 0: all, index } of text.text.matchAll(/--.*|\/\*[^]*?\*\/|'(?:[^'\\]|\\[^])*'/g))
    for (const each of all.matchAll(pattern))
      subject.claim(text, { name: each[0], index: index + each.index }, "sql", "other");
  for (const { 0: statement, index: from } of code.matchAll(/[^;]+/g)) {
    const found = [...statement.matchAll(pattern)];
    const insert = /\binto\s+(?:\w+\.)?[`"]?(\w+)[`"]?\s+values\b/di.exec(statement);
    const filled = insert?.[1]!.toLowerCase() ?? "";
    if (insert && storage.tables.has(filled) && storage.columns.size > 0 && !unnamed.has(filled)) {
      unnamed.add(filled);
      const start = text.offsetOf(from + insert.indices![1]![0]);
      const note = "fills the columns by position, as may the next lines";
      subject.add({ path: text.path, start, end: start + filled.length, kind: "sql", verdict: "ours", note });
    }
    if (found.length === 0) continue;
    const uses = [...`${statement} ${context}`.matchAll(tableUse)].flatMap(
      ({ 0: all, 1: verb = "", 2: table = "", 3: alias = "", 4: more = "", index }) => [
        {
          table: table.toLowerCase(),
          alias: alias.toLowerCase(),
          isReference: /^references/i.test(verb),
          end: index + all.length,
        },
        ...(/^from/i.test(verb) ? more.toLowerCase().split(",").slice(1) : []).map((each) => {
          const [other = "", short = ""] = each.trim().split(/\s+/);
          return { table: other, alias: short, isReference: false, end: -1 };
        }),
      ],
    );
    for (const { 0: column, index } of found) {
      const qualifier = /(\w+)[`"\]]?\.[`"[]?$/
        .exec(statement.slice(Math.max(0, index - 80), index))?.[1]!
        .toLowerCase();
      const referenced = uses.find(
        ({ isReference, end }) => isReference && end <= index && /^\s*\([^)]*$/.test(statement.slice(end, index)),
      );
      const possible = qualifier
        ? uses.filter(({ table, alias }) => [table, alias].includes(qualifier))
        : referenced
          ? [referenced]
          : uses.filter(({ isReference }) => !isReference);
      const tables = possible.map(({ table }) => table);
      const mayHaveIt = (table: string): boolean =>
        storage.tables.has(table) || (known.get(table)?.has(column.toLowerCase()) ?? true);
      subject.claim(
        text,
        { name: column, index: from + index },
        "sql",
        verdictOn(storage, tables.some(mayHaveIt) ? tables.filter(mayHaveIt) : tables),
      );
    }
  }
}

function verdictOn({ tables: own }: Storage, tables: string[]): Verdict {
  if (own.size === 0 || tables.length === 0) return "unknown";
  return tables.every((table) => own.has(table))
    ? "ours"
    : tables.some((table) => own.has(table))
      ? "unknown"
      : "other";
}

/** In a changelog, in XML or YAML, a column belongs to the table that its own element names, or else the last one before it. */
export function readChangelog(subject: Subject, storage: Storage, file: Text): void {
  const attributes = [...file.text.matchAll(/\b(\w*?)([tT]ableName|[cC]olumnNames?|name)"?\s*[=:]\s*["']?([\w, ]+)/dg)];
  attributes.forEach((attribute, at) => {
    const [, side, role = "", value = ""] = attribute;
    if (/able/.test(role)) return;
    const isTable = (each: RegExpExecArray): boolean =>
      /able/.test(each[2]!) && (each[1] === side || (each[1] === "" && !/^(base|referenced)$/.test(side!)));
    const isBeside = (each: RegExpExecArray): boolean =>
      !/>|\n\s*-/.test(file.text.slice(Math.min(each.index, attribute.index), Math.max(each.index, attribute.index)));
    const table =
      attributes.slice(Math.max(0, at - 6), at + 6).find((each) => isTable(each) && isBeside(each)) ??
      attributes.slice(0, at).findLast(isTable);
    for (const { 0: column, index } of value.matchAll(columnPattern(storage)))
      subject.claim(
        file,
        { name: column, index: attribute.indices![3]![0] + index },
        "sql",
        verdictOn(storage, table ? [table[3]!.trim().toLowerCase()] : []),
      );
  });
}
