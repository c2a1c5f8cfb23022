/**
 * Compiles a caller's expressions into a source file, for watches, conditions and evaluation at a stop. The code for
 * one expression or group is a "probe", and "planting" it means replacing the classes in the run's copy.
 *
 * javac lists the sites on the probe's line at which code can be inserted (sites.ts). Each probe is inserted at its
 * likeliest site, and the file is compiled. Each error is blamed on the nearest probe. That probe gets final copies of
 * the variables that the error names or, failing that, moves to its next site. This repeats until the file compiles, or
 * a probe has no site left.
 */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import { clip, some } from "../../base/words.js";
import type { JavacDiagnostic, Site } from "../../compile/facts.js";
import type { Document } from "../../files/document.js";
import type { ClassFile } from "../context/code.js";
import type { RunContext } from "../context/observer.js";
import type { CodePlace, FieldPlace } from "../context/place.js";
import { inOrder, insertionsFor, isInExpression, siteOfField, whereOf } from "./sites.js";

/** Code with a caller's expressions in it, to be compiled into a source. */
export interface Probe {
  place: CodePlace | FieldPlace;
  expressions: string[];
  /** Returns the statements to insert, on one line. */
  code(expressions: string[], site: Site): string;
  /** Narrows the sites of its line, where more is known of the place. */
  choose?(sites: Site[]): Site[];
}

export interface Planted {
  classes: Map<string, Buffer>;
  /** The site that each probe ended up at. */
  sites: Site[];
}

const notFinal = /^compiler\.err\.(cant\.ref\.non\.effectively\.final\.var|local\.var\.accessed\.from\.icls)/;

/** Tries one probe at each site of its line, until it compiles. */
class Attempt {
  /** The variables that its lambdas use and the method changes. They get final copies. */
  private copied: string[] = [];
  private index = 0;
  private nearest: { site: Site; messages: string[] } | undefined;

  constructor(
    readonly probe: Probe,
    private readonly sites: Site[],
    private readonly hasVar: boolean,
  ) {
    if (sites.length === 0) throw new Failure("invalid_arguments", `${probe.place.at} has no code that runs.`);
  }

  get site(): Site {
    return this.sites[this.index]!;
  }

  get code(): string {
    const { site, copied, probe } = this;
    const words = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?:\.|::)\s*[\p{L}\p{N}_$]+|[\p{L}\p{N}_$]+(?:\s*\()?/gu;
    const renamed = (text: string): string =>
      text.replace(words, (word) => (copied.includes(word) ? `${word}$` : word));
    const statements = probe.code(probe.expressions.map(renamed), site);
    if (!isInExpression(site)) {
      const copies = copied.map((name) => `final ${this.hasVar ? "var" : site.locals[name]} ${name}$ = ${name}; `);
      return `{ ${copies.join("")}${statements} }`;
    }
    // Only a lambda can hold statements here, so the variables that it cannot capture are passed to it.
    const copies = copied.map(
      (name, at) => `final ${site.locals[name]} ${name}$ = (${site.locals[name]}) passed$[${at}]; `,
    );
    return `javalspmcp.Watch.pass(passed$ -> { ${copies.join("")}${statements} }, new java.lang.Object[] { ${copied.join(", ")} }) &&`;
  }

  /** Prepares the next try, given the errors of this one. Throws when nothing is left to try. */
  learn(errors: JavacDiagnostic[], text: string): void {
    const names = errors.flatMap(({ code, start, end }) => (notFinal.test(code) ? text.slice(start, end) : []));
    const fresh = [...new Set(names)].filter((name) => name in this.site.locals && !this.copied.includes(name));
    if (fresh.length > 0) return void this.copied.push(...fresh);
    const messages = [...new Set(errors.map(({ message }) => plain(message)))];
    if (messages.length < (this.nearest?.messages.length ?? Infinity)) this.nearest = { site: this.site, messages };
    this.copied = [];
    if (++this.index === this.sites.length) throw this.failure();
  }

  private failure(): Failure {
    const { site, messages } = this.nearest!;
    const locals = Object.keys(site.locals).filter((name) => name !== site.declares);
    const lines = [
      `This does not compile at ${this.probe.place.at}: ${clip(this.probe.expressions.join("; "), 300)}`,
      ...messages.slice(0, 3).map((message) => `  ${clip(message, 400)}`),
      `In scope: ${some(locals, 30) || "no local variable"}${site.fields.length > 0 ? `; fields ${some(site.fields, 30)}` : ""}`,
    ];
    return new Failure("invalid_arguments", lines.join("\n"), { namesInScope: [...locals, ...site.fields] });
  }
}

function plain(message: string): string {
  return message
    .replace(/\s*\n\s*/g, "; ")
    .replace(/ {2,}/g, " ")
    .replace(/\$(?!\w)/g, "");
}

function pathOf(place: Probe["place"]): string {
  return place.kind === "field" ? place.declared.path : place.path;
}

/** The classes of a file that the run has. */
export function classesAt({ code }: RunContext, place: Probe["place"]): ClassFile[] {
  const path = pathOf(place);
  const classes = code.classesIn(path);
  if (classes.length === 0) throw new Failure("invalid_arguments", `${path} is not on this run's class path.`);
  return classes;
}

function firstToken(document: Document, line: number): number {
  return document.offsetAt({ line: line - 1, character: Math.max(document.line(line - 1).search(/\S/), 0) });
}

/** Those of the sites that belong to a place, the likeliest first. */
function sitesAt(place: Probe["place"], found: Site[], document: Document): Site[] {
  if (place.kind === "field") return [siteOfField(place)];
  const offset = firstToken(document, place.line);
  const onLine = found.filter(({ asked }) => asked.includes(offset));
  const sites = inOrder(onLine, document.text, offset);
  if (place.kind === "line") return sites;
  const entries = sites.filter(({ role, anchor }) => role === "entry" && anchor > place.offset);
  return entries.filter(({ anchor }) => anchor === entries[0]!.anchor);
}

/** Compiles probes into one file. */
export async function compileWith(context: RunContext, probes: Probe[]): Promise<Planted> {
  const own = classesAt(context, probes[0]!.place)[0]!;
  const [document, javac] = [context.code.documentOf(own), await context.compilerFor(own)];
  const offsets = probes.flatMap(({ place }) => (place.kind === "field" ? [] : firstToken(document, place.line)));
  const found = offsets.length > 0 ? await javac.sites(document.text, offsets) : [];
  const attempts = probes.map((probe) => {
    const sites = sitesAt(probe.place, found, document);
    return new Attempt(probe, probe.choose?.(sites) ?? sites, own.set.level >= 10);
  });
  for (;;) {
    const { text, spans } = withProbes(document.text, attempts);
    const { errors, classes } = await javac.compile(text);
    if (errors.length === 0) return { classes, sites: attempts.map(({ site }) => site) };
    const distance = ([start, end]: number[], offset: number): number => Math.max(start! - offset, offset - end!, 0);
    const blamed = ({ start }: JavacDiagnostic): Attempt =>
      attempts.reduce((a, b) => (distance(spans.get(b)!, start) < distance(spans.get(a)!, start) ? b : a));
    for (const [attempt, its] of groupBy(errors, blamed)) attempt.learn(its, text);
  }
}

function withProbes(original: string, attempts: Attempt[]): { text: string; spans: Map<Attempt, number[]> } {
  const groups = [
    ...groupBy(attempts, ({ site }) => JSON.stringify([site.form, site.start, site.end, site.test])).values(),
  ];
  const insertions = groups
    .flatMap((group) => {
      const code = group.map((each) => each.code).join(" ");
      return insertionsFor(group[0]!.site, code, original).map((each) => ({ ...each, group, code }));
    })
    .sort((a, b) => a.at - b.at || a.rank - b.rank);
  const spans = new Map<Attempt, number[]>();
  let [text, from] = ["", 0];
  for (const { at, replaces, text: added, group, code } of insertions) {
    text += original.slice(from, at);
    let start = text.length + added.indexOf(code);
    if (added.includes(code)) for (const each of group) spans.set(each, [start, (start += each.code.length + 1) - 1]);
    text += added;
    from = at + replaces;
  }
  return { text: text + original.slice(from), spans };
}

/** Replaces classes in the run's copy. Returns, for each probe, where it runs if that is not simply before its line. */
export async function plant(context: RunContext, probes: Probe[]): Promise<(string | undefined)[]> {
  const wheres = new Map<Probe, string | undefined>();
  for (const inFile of groupBy(probes, ({ place }) => pathOf(place)).values()) {
    const { classes, sites } = await compileWith(context, inFile);
    const own = classesAt(context, inFile[0]!.place)[0]!;
    const folder = own.path.slice(0, -`${own.name}.class`.length);
    for (const [path, bytes] of classes) {
      writeFileSync(join(context.runFolder.copy.base, folder, path), bytes);
      context.runFolder.changed.push(folder + path);
    }
    const lineOf = ({ anchor }: Site): number => context.code.documentOf(own).positionAt(anchor).line + 1;
    for (const [index, probe] of inFile.entries())
      if ("line" in probe.place) wheres.set(probe, whereOf(sites[index]!, lineOf(sites[index]!), probe.place.line));
  }
  return probes.map((probe) => wheres.get(probe));
}

/** Code that counts a visit in src/jvm/runner/Watch, and runs `then` if the condition holds. It never throws. */
export function guarded(id: number, condition: string, then: string, otherwise: string): string {
  return `if (javalspmcp.Watch.enter(${id})) try { if (${condition}) { ${then} } } catch (java.lang.Throwable when$) { ${otherwise} } finally { javalspmcp.Watch.leave(); }`;
}
