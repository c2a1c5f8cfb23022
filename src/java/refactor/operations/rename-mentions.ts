// Makes the resolved mentions of a property follow its rename: paths in queries, mappings, expressions and templates, and
// the query methods that Spring Data derives from it. Columns, JSON and OpenAPI are names outside the code, and stay.
import { diffArrays } from "diff";
import { groupBy, remembered, uniqueBy } from "../../../base/collections.js";
import { Failure } from "../../../base/errors.js";
import { count, some } from "../../../base/words.js";
import { Document, type Span } from "../../../files/document.js";
import { isJava } from "../../../files/exclusions.js";
import { oncePerLine, subjectOf, touchesOf } from "../../application/mentions.js";
import { readsAsKeyword } from "../../application/mentions/repositories.js";
import type { MentionKind, Subject, Touch } from "../../application/mentions/subject.js";
import { declaredOf } from "../../application/model/places.js";
import { hasFramework, type Program } from "../../application/model/program.js";
import { codeAt, fileRangeOf } from "../../symbols/findings.js";
import { placeText } from "../../symbols/identifiers.js";
import { targetOf, type Target } from "../../symbols/locate.js";
import { nameSpan, textOf } from "../../symbols/source.js";
import type { Mention } from "../../uses/mentions.js";
import { useSpans } from "../../uses/references.js";
import type { Rewrite } from "../engine/rewrite.js";

/** A word in a file as it was before the rename. */
interface Word extends Span {
  old: string;
}

export interface PropertyMentions {
  subject: Subject;
  touches: (Touch & Word)[];
  /** For each derived query that can follow, its declarations and uses. */
  queries: Map<Touch["derived"], Word[]>;
}

const words = /[\p{L}\p{N}\p{M}_]+/gu;

/** Gives a word's offset in the present text of its file, unless it is gone. */
type Finder = (word: Word) => number | undefined;

/** A rename puts one word for another, so the words are paired in order. If some were added, they are paired by a diff. */
function finderOf(rewrite: Rewrite): Finder {
  const known = new Map<Document, Map<number, number>>();
  // A Java string's `\n` is no part of the word after it.
  const wordsIn = (text: string): RegExpExecArray[] => [...text.replace(/\\./g, "  ").matchAll(words)];
  const pair = (document: Document): Map<number, number> => {
    const [old, now] = [wordsIn(document.text), wordsIn(rewrite.text(rewrite.pathNow(document.path) ?? document.path))];
    if (old.length === now.length)
      return new Map(old.flatMap((word, at) => (word[0] === now[at]![0] ? [[word.index, now[at]!.index]] : [])));
    const offsets = new Map<number, number>();
    let [from, to] = [0, 0];
    for (const { added, removed, count: length } of diffArrays(old, now, { comparator: (a, b) => a[0] === b[0] })) {
      for (let at = 0; at < length && !added && !removed; at++) offsets.set(old[from + at]!.index, now[to + at]!.index);
      [from, to] = [from + (added ? 0 : length), to + (removed ? 0 : length)];
    }
    return offsets;
  };
  return ({ document, start }) => remembered(known, document, () => pair(document)).get(start);
}

/** Call it before the rename is edited in. Undefined if the target is no property, or no framework could name it. */
export async function findPropertyMentions(rewrite: Rewrite, target: Target): Promise<PropertyMentions | undefined> {
  const { draft } = rewrite;
  const mayBeNamed =
    hasFramework(draft) ||
    draft.project.modules.some(({ libraries }) => libraries.some((jar) => /mapstruct|mybatis/.test(jar)));
  const subject =
    mayBeNamed && target.declared?.declaration.kind !== "constructor" ? await subjectOf(draft, target) : undefined;
  if (!subject) return undefined;
  // An earlier step of a batch may have edited resources, which the draft does not see.
  const edited = new Map(
    rewrite.fileEdits.flatMap(({ from, text }): [string, Document][] =>
      from && !isJava(from) && text ? [[from, new Document(draft.document(from), text)]] : [],
    ),
  );
  const wordAt = (span: Span): Word => ({ ...span, old: textOf(span) });
  const touches = (await touchesOf(draft, subject, edited)).map((each) => ({
    ...each,
    ...wordAt({ ...each, document: edited.get(each.path) ?? draft.document(each.path) }),
  }));
  const queries: PropertyMentions["queries"] = new Map();
  for (const { derived } of subject.target.kind === "field" ? touches : []) {
    const family = derived && familyOf(subject.program, derived.method);
    const declarations = family?.map((each) => declaredOf(draft, each));
    if (!declarations?.every((each) => each !== undefined && !each.document.generated)) continue;
    const spans = declarations.map((each) => nameSpan(each!));
    for (const each of declarations) spans.push(...(await useSpans(draft, targetOf(each!))));
    if (spans.every(({ document }) => isJava(document.path) && !document.generated))
      queries.set(derived, spans.map(wordAt));
  }
  return { subject, touches, queries };
}

type Method = NonNullable<Touch["derived"]>["method"];

/** The method with all that override it or that it overrides, in any class. */
function familyOf(program: Program, method: Method): Method[] {
  const family = new Set([method]);
  for (const each of family) {
    for (const type of [each.owner, ...program.subtypesOf(each.owner)])
      for (const other of program.methodsOf(type).find((overrides) => overrides.includes(each)) ?? [])
        family.add(other);
  }
  return [...family];
}

function replaceWords(rewrite: Rewrite, all: (Word & { text: string })[]): void {
  const finder = finderOf(rewrite);
  for (const [path, inFile] of groupBy(all, ({ document }) => document.path)) {
    const edits = uniqueBy(inFile, ({ start }) => start).map((word) => {
      const start = finder(word);
      if (start === undefined)
        throw new Failure("refused", `The mention of ${word.old} at ${placeText(word)} cannot be renamed.`);
      return { start, end: start + word.old.length, text: word.text };
    });
    rewrite.editText(path, edits);
  }
}

/** JPA and Spring Data go by the field. The others go by its accessors, if it has any. */
const byField: MentionKind[] = ["jpql", "attribute", "derived_query"];
/** These fail or lose the value if the name changes under them. */
const binding: MentionKind[] = [...byField, "projection", "spel", "mybatis", "row_mapping", "template"];

export interface Followed {
  /** Edits the strings and resources. The comparison of behaviour would take them for changes, so it comes first. */
  follow: () => void;
  /** The old and new names of the query methods. */
  names: string[];
  hazards: string[];
  /** The properties, as `Type#name`, of which no query is left with the old name. */
  settled: string[];
  mentions: () => Mention[];
}

/** `renamed` has the old and new names of the target and of the accessors that go with it. */
export function followProperty(
  rewrite: Rewrite,
  { subject, touches, queries }: PropertyMentions,
  renamed: Map<string, string>,
): Followed {
  const { draft } = rewrite;
  const { target, members, program, owner } = subject;
  const accessors = members.filter(({ kind }) => kind === "method");
  const newName = renamed.get(target.name)!;
  const capitalized = newName.replace(/^./u, (first) => first.toUpperCase());
  const movesField = target.kind === "field" || owner.kind === "record";
  const expected = (name: string): string =>
    name === target.name ? newName : name.replace(/^(get|set|is).*/, `$1${capitalized}`);
  const followsField = ({ name }: Method): boolean => renamed.get(name) === expected(name);
  // An accessor that stays, such as a fluent one, does not hold the name back unless it is a getter or setter.
  const fluent = accessors.filter(({ name }) => subject.names.includes(name) && owner.kind !== "record");
  const beanAccessors = accessors.filter((each) => !fluent.includes(each) || each === target);
  const staysWithFluent = ({ kind, document, end }: Touch & Word): boolean =>
    movesField &&
    fluent.some(({ start }) => start !== undefined) &&
    (document.text[end] === "(" || (beanAccessors.length === 0 && (kind === "spel" || kind === "template")));
  const movesAccessors =
    movesField && subject.names.length === 1 && beanAccessors.every(followsField) && !/^\p{Lu}|^.\p{Lu}/u.test(newName);
  const hasMappedGetters =
    accessors.some((each) => program.merged(each).some(({ type }) => type.startsWith("jakarta.persistence."))) ||
    program
      .classesOf(owner)
      .some((type) =>
        type.members.some(
          (each) =>
            each.kind === "method" && program.direct(each, "jakarta.persistence.Id", "jakarta.persistence.EmbeddedId"),
        ),
      );
  const goesByField = ({ kind }: Touch): boolean => byField.includes(kind) && !hasMappedGetters;
  const isAffected = (touch: Touch & Word): boolean =>
    goesByField(touch) || beanAccessors.length === 0
      ? movesField && !staysWithFluent(touch)
      : !staysWithFluent(touch) && beanAccessors.some(({ name }) => renamed.has(name));
  const textFor = (touch: Touch & Word): string | undefined => {
    if (touch.verdict !== "ours" || staysWithFluent(touch) || !(goesByField(touch) ? movesField : movesAccessors))
      return undefined;
    if (touch.derived && queries.has(touch.derived) && !readsAsKeyword(capitalized))
      return touch.derived.offsets.reduceRight(
        (name, at) => name.slice(0, at) + capitalized + name.slice(at + target.name.length),
        touch.old,
      );
    return touch.follows ? renamed.get(touch.old) : undefined;
  };
  const edits = touches.flatMap((touch) => (textFor(touch) === undefined ? [] : { ...touch, text: textFor(touch)! }));
  const methods = edits.filter(({ derived }) => derived);
  replaceWords(
    rewrite,
    methods.flatMap(({ derived, text }) => queries.get(derived)!.map((word) => ({ ...word, text }))),
  );
  const left = touches.filter((touch) => textFor(touch) === undefined);
  const broken = left.filter(
    (touch) =>
      touch.verdict === "ours" &&
      binding.includes(touch.kind) &&
      (subject.names.includes(touch.old) || !touch.follows || renamed.has(touch.old)) &&
      isAffected(touch),
  );
  const places = some([...new Set(broken.map((each) => placeText(each)))], 6);
  if (edits.length > 0)
    draft.warn(
      "side_effect",
      `${count(edits.length, "mention")} of ${target.name} in queries, mappings and templates ${edits.length === 1 ? "is" : "are"} renamed too.`,
    );
  // A string with `.name` in it may be a piece of a query.
  const isOpen = left.some(({ kind, verdict, document, start }) =>
    kind === "string"
      ? document.text[start - 1] === "."
      : byField.includes(kind) && (verdict === "ours" || kind === "jpql"),
  );
  return {
    follow: () =>
      replaceWords(
        rewrite,
        edits.filter(({ derived }) => !derived),
      ),
    names: methods.flatMap(({ old, text }) => [old, text]),
    hazards:
      broken.length > 0
        ? [
            `${owner.name}#${subject.names[0]} is also bound by its name at ${places}, where it cannot be renamed for you.`,
          ]
        : [],
    settled: isOpen ? [] : subject.names.map((name) => `${owner.name}#${name}`),
    mentions: () => {
      const finder = finderOf(rewrite);
      return oncePerLine(left.flatMap((touch) => placeAfter(rewrite, touch, finder)));
    },
  };
}

/** Where a mention that was not renamed is after the change. A later step may have renamed it after all. */
function placeAfter(rewrite: Rewrite, touch: Touch & Word, finder: Finder): Mention[] {
  const { document, start, end } = touch;
  const path = rewrite.pathNow(document.path) ?? document.path;
  const isEdited = rewrite.fileEdits.some(({ to }) => to === path);
  const at = isEdited ? finder(touch) : start;
  if (at === undefined) return [];
  const span = {
    document: isEdited
      ? new Document({ uri: document.uri, publicUri: document.publicUri, path }, rewrite.text(path))
      : document,
    start: at,
    end: at + end - start,
  };
  return [{ ...fileRangeOf(span), code: codeAt(span) }];
}
