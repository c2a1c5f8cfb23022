// Where a configuration key is set, and who reads it. Keys are compared as Spring Boot's relaxed binding does, so
// `shop.max-items`, `shop.maxItems` and `SHOP_MAXITEMS` are one key. A key also stands for all keys below it.
import { uniqueBy } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import type { AnnotatedFact, AnnotationFact } from "../../jdtls/declaration-facts.js";
import type { Binder } from "../../session/resolver.js";
import { compareRanges, useOf, codeAt, fileRangeOf, type Use } from "../symbols/findings.js";
import { lastSegment } from "../symbols/symbol-name.js";
import { boundKeysOf } from "./frameworks/bound-keys.js";
import { usesOfMembers } from "./mentions/code.js";
import { textOf, textOfValue, textsOf, withNested, type Merged } from "./model/merged.js";
import { placeOfCall, spanOf, type Gap, type Place } from "./model/places.js";
import { hasFramework, programOf, type Program } from "./model/program.js";
import { isSetter } from "./model/properties.js";
import { isApplicationFile, loadYaml, partsOf, placeholdersIn, settingsFile, settingsIn } from "./model/settings.js";

export interface KeyUse extends Use {
  key: string;
  role: "set" | "read";
  /** Such as `@Value` or `getProperty`. */
  how: string;
  /** Where it is set. */
  value?: string | undefined;
  profile?: string | undefined;
}

export interface KeyUses {
  uses: KeyUse[];
  gaps: Gap[];
  hasFramework: boolean;
}

type Found = Pick<KeyUse, "key" | "role" | "how" | "value" | "profile"> & { place: Place };

const isVariable = (key: string): boolean => /^[A-Z][A-Z\d_]*$/.test(key);
const flat = (key: string): string => key.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** Tells whether a key is the wanted one or lies below it. `isOpen` is for one that also takes what lies below itself. */
function matcherFor(wanted: string): (key: string, isOpen?: boolean) => boolean {
  const asked = partsOf(wanted);
  return (key, isOpen = false) => {
    if (isVariable(key) || isVariable(wanted)) {
      const words = key.split("_");
      return (
        flat(key) === flat(wanted) ||
        (isVariable(key) && words.some((_, at) => flat(words.slice(0, at).join("")) === flat(wanted)))
      );
    }
    const parts = partsOf(key);
    const isSame = asked.every(
      (part, index) => index >= parts.length || parts[index] === "*" || flat(parts[index]!) === flat(part),
    );
    return isSame && (isOpen || asked.slice(parts.length).every((part) => /^\d+$/.test(part)));
  };
}

/** The keys that an annotation names outside a placeholder. */
function keysNamedBy(annotation: Pick<Merged, "type" | "values">, on: AnnotatedFact, owner: string): string[] {
  const name = lastSegment(annotation.type);
  if (/^ConditionalOn(Boolean)?Property$/.test(name)) {
    const prefix = textOf(annotation, "prefix")?.replace(/\.?$/, ".") ?? "";
    return textsOf(annotation, "name", "value").map((each) => prefix + each);
  }
  if (name === "ConfigProperty") return [textOf(annotation, "name") ?? `${owner}.${on.name}`];
  if (/^(If|Unless)BuildProperty$|^Lookup(If|Unless)Property$/.test(name)) return textsOf(annotation, "name");
  const isQuarkusSchedule = annotation.type === "io.quarkus.scheduler.Scheduled";
  return isQuarkusSchedule
    ? textsOf(annotation, "cron", "every").flatMap((each) => /^\{([^:}]+)/.exec(each)?.[1] ?? [])
    : [];
}

function inAnnotations(program: Program): Found[] {
  return program.types.flatMap((type) =>
    [type, ...type.members, ...type.members.flatMap(({ parameters = [] }) => parameters)].flatMap((on) => {
      const all = program.merged(on).filter(({ root }) => root.start !== undefined);
      const nested = all
        .filter(({ depth }) => depth === 0)
        .flatMap(({ root }) =>
          withNested(root)
            .slice(1)
            .map((each) => ({ ...each, root: each })),
        );
      return [...all, ...nested].flatMap(
        (annotation: Pick<Merged, "type" | "values"> & { root: AnnotationFact }): Found[] => {
          const { root } = annotation;
          const how = `@${lastSegment(root.type)}`;
          const place = { path: type.path!, start: root.start!, end: root.start! + how.length };
          const texts = Object.keys(annotation.values).flatMap((element) => textsOf(annotation, element));
          const read = [
            ...texts.flatMap(placeholdersIn).map(({ key }) => key),
            ...keysNamedBy(annotation, on, type.name),
          ];
          const setsKeys = /^org\.springframework\..*(Test|TestPropertySource)$/.test(annotation.type);
          const set = (setsKeys ? textsOf(annotation, "properties", "value") : []).flatMap((each) => [
            ...each.matchAll(/^\s*([^\s=:]+)\s*[=:]\s*(.*)/gm),
          ]);
          return [
            ...read.map((key): Found => ({ key, role: "read", how, place })),
            ...set.map(([, key, value]): Found => ({ key: key!, value, role: "set", how, place })),
          ];
        },
      );
    }),
  );
}

/** Files that may set a key as a variable or an option, or read it through a placeholder. */
const otherFile =
  /\.(xml|env|sh|bat|cmd|ps1|gradle|kts?|groovy|scala|toml|json|conf|html|tf)$|(^|\/)(\.env[\w.]*|Dockerfile[\w.]*|Procfile|Makefile)$/;

function inFiles(view: Binder, wanted: string, fits: (key: string) => boolean): Found[] {
  const letters = [
    ...flat(
      isVariable(wanted) ? wanted.split("_").at(-1)! : (partsOf(wanted).findLast((part) => !/^\d+$/.test(part)) ?? ""),
    ),
  ];
  const clue = new RegExp(letters.join("[-_]?"), "iu");
  return [...view.files.keys()].flatMap((path): Found[] => {
    const isSettings = settingsFile.test(path);
    if (!(isSettings || otherFile.test(path)) || !clue.test(view.text(path))) return [];
    const settings = isSettings ? settingsIn(view, path) : [];
    const how = isApplicationFile(path) ? "file" : "another file";
    const set = settings
      .filter(({ key }) => fits(key))
      .map((each): Found => ({ ...each, role: "set", how, place: each }));
    // Comments become spaces, so that every offset stays.
    const text = view
      .text(path)
      .replace(path.endsWith(".xml") ? /<!--.*?-->/gs : /^\s*#.*/gm, (all) => " ".repeat(all.length));
    const read = placeholdersIn(text).flatMap(({ key, start, end }): Found[] =>
      fits(key) ? [{ key, role: "read", how: "placeholder", place: { path, start, end } }] : [],
    );
    const given = [
      ...text.matchAll(/(?<=(?:^|[\s"'])(?:--|-D))[\w.[\]-]+(?==)|(?<![\w{$])[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b/g),
    ].flatMap(({ 0: key, index: start }): Found[] =>
      fits(key)
        ? [
            {
              key,
              role: "set",
              how: isVariable(key) ? "variable" : "option",
              place: { path, start, end: start + key.length },
            },
          ]
        : [],
    );
    return [...set, ...given, ...read];
  });
}

export function usesOfKey(view: Binder, wanted: string): Promise<KeyUses> {
  if (!/^[\p{L}\p{N}_][^\s${}=]*$/u.test(wanted))
    throw new Failure(
      "invalid_arguments",
      `property: ${JSON.stringify(wanted)} is not a key. Write it like shop.max-items.`,
    );
  return view.cached(`key ${wanted}`, async () => {
    const [program] = await Promise.all([programOf(view), loadYaml()]);
    const fits = matcherFor(wanted);
    const calls = [...program.calls("readsKey"), ...program.calls("setsKey"), ...program.calls("bindsPrefix")];
    const inCalls = calls.flatMap((call): Found[] => {
      const [key, value] = call.arguments.map((each) =>
        each.value === undefined ? undefined : textOfValue(each.value),
      );
      if (key === undefined || call.role === "bindsPrefix") return [];
      return [
        {
          key,
          how: call.name,
          place: placeOfCall(call),
          ...(call.role === "setsKey" ? { role: "set", value } : { role: "read" }),
        },
      ];
    });
    const bound = boundKeysOf(program).filter(({ key, isOpen }) => fits(key, isOpen));
    const leaves = bound.filter(({ isGroup }) => !isGroup);
    const found: Found[] = [
      ...inFiles(view, wanted, fits),
      ...[...program.once("keys in annotations", () => inAnnotations(program)), ...inCalls].filter(({ key }) =>
        fits(key),
      ),
      ...leaves.map(({ key, how, place }): Found => ({ key, how, place, role: "read" })),
    ];
    const uses = found.map(({ place, key, role, how, value, profile }): KeyUse => {
      const span = spanOf(view, place);
      const use = place.path.endsWith(".java")
        ? useOf(span)
        : { ...fileRangeOf(span), enclosing: undefined, member: "file", code: codeAt(span) };
      return { ...use, key, role, how, value, profile };
    });
    // For one key, the readers of the property that it is bound to count too.
    for (const { key, members } of leaves.length <= 3 ? leaves : []) {
      const readers = await usesOfMembers(
        view,
        members.filter((each) => !isSetter(each)),
        members,
      );
      uses.push(
        ...readers
          .filter((use) => use.reads !== false)
          .map((use): KeyUse => ({ ...use, key, role: "read", how: "its property" })),
      );
    }
    const gaps = calls
      .filter(
        ({ role, arguments: [key], receiver }) =>
          role !== "setsKey" && key && key.value === undefined && receiver[0] !== "java.lang.System",
      )
      .map((call) => ({ what: "keys that are put together at run time", place: placeOfCall(call) }));
    const sorted = uses.sort(
      (a, b) =>
        Number(a.role === "read") - Number(b.role === "read") ||
        Number(a.how === "its property") - Number(b.how === "its property") ||
        compareRanges(a, b),
    );
    const unique = uniqueBy(sorted, ({ path, range, role, key }) => `${path} ${range.start.line} ${role} ${flat(key)}`);
    return { uses: unique, gaps, hasFramework: hasFramework(view) };
  });
}
