// Everything that a property of a class touches: its accessors' uses, and its name in queries, mappings, templates and
// resources. The readers in ./mentions resolve the places whose language they know. Any other place that has the word is
// listed after those, as not resolved.
import { compareText, uniqueBy } from "../../base/collections.js";
import type { Document } from "../../files/document.js";
import { isJava } from "../../files/exclusions.js";
import type { Binder } from "../../session/resolver.js";
import type { Sources } from "../../session/sources.js";
import { codeAt, fileRangeOf, type Use } from "../symbols/findings.js";
import { wordPattern } from "../symbols/identifiers.js";
import type { Target } from "../symbols/locate.js";
import { isType } from "../syntax/declaration.js";
import { tokenize } from "../syntax/tokens.js";
import { buildFile, findMentions, spellings, type Mention } from "../uses/mentions.js";
import { mentionsOutsideJava } from "../uses/outside-java.js";
import { findReferences } from "../uses/references.js";
import { usesOfGenerated, usesOfMembers } from "./mentions/code.js";
import { readStrings, type Search } from "./mentions/java-strings.js";
import { isMapperFile, readMapper } from "./mentions/mybatis.js";
import { isOpenApi, readOpenApi, schemasIn } from "./mentions/openapi.js";
import { readRepositories } from "./mentions/repositories.js";
import { columnPattern, readChangelog, readSql, snakeCase, storageOf } from "./mentions/sql.js";
import { mentionKinds, Subject, wholeFile, type MentionKind, type Text, type Touch } from "./mentions/subject.js";
import { readTemplate, templateFile } from "./mentions/templates.js";
import { escaped } from "./model/endpoints.js";
import { placeOf, placeOfCall, spanOf } from "./model/places.js";
import { isMember, programOf, simpleNameOf, type Program } from "./model/program.js";
import { propertyNameOf } from "./model/properties.js";
import { loadYaml } from "./model/settings.js";
import { argumentsOf } from "./model/type-text.js";
import { containersOf } from "./wiring.js";

export interface PropertyMention extends Mention, Partial<Pick<Use, "enclosing" | "member">> {
  kind: MentionKind;
  isResolved: boolean;
  note?: string | undefined;
}

/** The property that a field, a record's component or an accessor is a part of. */
export async function subjectOf(view: Binder, { declared }: Target): Promise<Subject | undefined> {
  if (!declared || declared.document.library !== undefined || isType(declared.declaration)) return undefined;
  const program = await programOf(view);
  const member = program.find(declared);
  return member && isMember(member) && propertyNameOf(member) !== undefined ? new Subject(program, member) : undefined;
}

const searched =
  /\.(java|kts?|groovy|scala|f?xml|x?html?|jspx?|jspf|tagx?|ftl[hx]?|vm|mustache|hbs|peb|jte|sql|ddl|cql|csv|properties|ya?ml|json|toml|conf|cfg|pro|tld|graphqls?|proto|avsc|xsd|wsdl|jrxml|drl|bpmn|feature|http|[jt]sx?|vue)$/i;
/** Libraries for the browser and lock files are not the project's own text. */
const foreign = /\.min\.js$|-lock\.(json|yaml)$|(^|\/)(vendor|webjars|node_modules)\//;

function plainWords(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
}

/** The words in lower case, each between two line ends. */
const wordsInText = (text: string): string => ["", ...new Set(plainWords(text)), ""].join("\n");
const wordsInStrings = (text: string): string =>
  wordsInText(
    tokenize(text)
      .texts.filter((token) => token[0] === '"')
      .join(" ")
      .replace(/\\./g, " "),
  );

function beanFinder(view: Sources, program: Program): Search["beanNamed"] {
  return (name) => {
    const all = containersOf(view, program).flatMap(({ beans }) => beans.filter(({ names }) => names.includes(name)));
    return all.every(({ type }) => type === all[0]!.type) ? all[0]?.type : undefined;
  };
}

/** The places outside compiled code that name the property, the resolved ones first. `edited` replaces some resources. */
export async function touchesOf(
  view: Binder,
  subject: Subject,
  edited = new Map<string, Document>(),
): Promise<Touch[]> {
  await loadYaml();
  const { program, names, members } = subject;
  const storage = storageOf(subject);
  const methods = members.filter(({ kind }) => kind === "method").map(({ name }) => name);
  const wordsNow = (): string[] => [...new Set([...names, ...names.map(snakeCase), ...methods, ...storage.columns])];
  const paths = view.remember("files with mentions", () =>
    [...view.files].flatMap(([path, { generated }]) =>
      !generated && (searched.test(path) || templateFile.test(path)) && !foreign.test(path) && !buildFile.test(path)
        ? path
        : [],
    ),
  );
  const isCompiled = (path: string): boolean => isJava(path) && view.project.sourceRootOf(path) !== undefined;
  const filesWith = (among: string[], words: string[]): Text[] => {
    const wanted = words.map((each) => `\n${plainWords(each)[0]}\n`);
    const fitting = among.filter(
      (path) =>
        edited.has(path) ||
        wanted.some((each) => view.perFile(path, isCompiled(path) ? wordsInStrings : wordsInText).includes(each)),
    );
    return fitting.map((path) => wholeFile(path, (edited.get(path) ?? view.document(path)).text));
  };
  // A result map may give the property a column and a table, so the mappers are read before any SQL.
  const xml = filesWith(
    paths.filter((path) => path.endsWith(".xml")),
    [...wordsNow(), ...subject.heirs.map(simpleNameOf)],
  );
  for (const readItsSql of xml.filter(isMapperFile).map((file) => readMapper(subject, storage, file))) readItsSql();
  const inserts = [...storage.tables].map((table) => `${escaped(table)}\\W+values`);
  const clue = new RegExp(`(?<![a-z\\d_])(?:${[...wordsNow().map(escaped), ...inserts].join("|")})(?![a-z\\d_])`, "i");
  const search = { subject, storage, clue, beanNamed: beanFinder(view, program) };
  readRepositories(subject);
  for (const call of program.calls("mapsRows")) {
    const type = call.arguments[0]?.type ?? "";
    if (subject.isIn(program.named(argumentsOf(type)[0] ?? type, call)))
      subject.add({ ...placeOfCall(call), kind: "row_mapping", verdict: "ours" });
  }
  // A getter without a field may be any method whose name starts with "get", so the bare word says too little.
  const plain = wordPattern([...new Set([...(subject.hasState ? names : []), ...methods])]);
  const columns = columnPattern({
    ...storage,
    columns: new Set([...storage.columns].filter((each) => !names.includes(each))),
  });
  const addWords = (text: Text, kind: MentionKind): void => {
    for (const { 0: name, index } of [...text.text.matchAll(plain), ...text.text.matchAll(columns)]) {
      // A call such as `capacity(3)` is of some method, not of the property.
      const isCall = text.text[index + name.length] === "(" && !methods.includes(name);
      const isAttribute =
        /ml$/.test(text.path) && /^=["']/.test(text.text.slice(index + name.length, index + name.length + 2));
      if (!isCall && !isAttribute) subject.claim(text, { name, index }, kind, "unknown");
    }
  };
  for (const file of filesWith(paths, [...wordsNow(), ...storage.tables])) {
    const { path, text } = file;
    if (isCompiled(path)) {
      for (const string of readStrings(search, view.document(path))) addWords(string, "string");
      continue;
    }
    const isSql = /\.(sql|ddl|cql)$/i.test(path);
    if (isSql) readSql(subject, storage, file);
    else if (templateFile.test(path)) readTemplate(subject, file, search.beanNamed);
    else if (text.includes("databaseChangeLog")) readChangelog(subject, storage, file);
    else if (isOpenApi(file)) readOpenApi(subject, file, view.perFile(path, schemasIn));
    if (!isSql) addWords(file, "resource");
  }
  return subject.touches.sort(
    (a, b) =>
      Number(a.verdict !== "ours") - Number(b.verdict !== "ours") ||
      mentionKinds.indexOf(a.kind) - mentionKinds.indexOf(b.kind) ||
      compareText(a.path, b.path) ||
      a.start - b.start,
  );
}

function mentionOf(view: Sources, touch: Touch): PropertyMention {
  const span = spanOf(view, touch);
  return {
    ...fileRangeOf(span),
    code: codeAt(span),
    kind: touch.kind,
    isResolved: touch.verdict === "ours",
    note: touch.note,
  };
}

/** One for each line. A line that is resolved is not listed again for a word. */
export function oncePerLine<T extends Mention>(mentions: T[]): T[] {
  return uniqueBy(mentions, ({ path, range }) => `${path} ${range.start.line}`);
}

/** For anything but a property, its uses and the places that spell its name. */
export function allMentions(view: Binder, target: Target): Promise<PropertyMention[]> {
  const { document, start } = target.place;
  return view.cached(`mentions ${document.uri} ${start} ${target.label}`, async () => {
    const asCode = (use: Use): PropertyMention => ({
      ...use,
      kind: view.files.get(use.path)?.generated ? "generated_code" : "code",
      isResolved: true,
    });
    const subject = await subjectOf(view, target);
    const found: PropertyMention[] = [];
    if (subject) {
      const { program, members, names, owner } = subject;
      const written = members.filter((each) => each.start !== undefined && each.owner.path !== undefined);
      const uses = await usesOfMembers(view, members, members);
      // Lombok's builder and JPA's metamodel have members of their own for the property.
      for (const name of names) {
        if (program.merged(owner).some(({ type }) => /^lombok\..*Builder$/.test(type)))
          uses.push(
            ...(await usesOfGenerated(view, `${owner.name}.${owner.name.replace(/.*\./, "")}Builder`, name, 1)),
          );
        for (const field of program.named(`${owner.name}_`) ? [name, snakeCase(name).toUpperCase()] : [])
          uses.push(...(await usesOfGenerated(view, `${owner.name}_`, field, undefined)));
      }
      const declarations = written.map((each): Touch => ({ ...placeOf(each), kind: "declaration", verdict: "ours" }));
      const touches = [...declarations, ...(await touchesOf(view, subject))];
      found.push(...uses.map(asCode), ...touches.map((each) => mentionOf(view, each)));
    } else {
      const qualified = spellings(target);
      const name = target.declared?.declaration.name;
      const byWord = [
        ...mentionsOutsideJava(view, target),
        ...findMentions(view, name ? [name] : [], undefined, isJava),
      ];
      const as =
        (isResolved: boolean) =>
        (each: Mention): PropertyMention => ({ ...each, kind: isJava(each.path) ? "string" : "resource", isResolved });
      const isQualified =
        target.declared !== undefined &&
        isType(target.declared.declaration) &&
        qualified.every((each) => /[./]/.test(each));
      found.push(
        ...(await findReferences(view, target)).uses.map(asCode),
        ...findMentions(view, qualified).map(as(isQualified)),
        ...byWord.map(as(false)),
      );
    }
    const rank = ({ isResolved, kind }: PropertyMention): number => (isResolved ? 0 : 100) + mentionKinds.indexOf(kind);
    return oncePerLine(found.sort((a, b) => rank(a) - rank(b)));
  });
}
