import { groupBy } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import { nearNames } from "../../base/near-names.js";
import { clip } from "../../base/words.js";
import { admitsClass, quoteRegExp, type Launch } from "../../workspace/build/launch.js";
import type { Built } from "../../workspace/runs/built.js";
import type { ClassFile } from "../../workspace/runs/code.js";
import { frameworksOf } from "../../workspace/runs/commands.js";
import type { Step, TestOrder } from "../../workspace/runs/run.js";
import type { Sources } from "../../workspace/sources.js";
import { lastSegment } from "../symbols/symbol-name.js";

interface Candidate extends ClassFile {
  launch: Launch;
  /** The top-level class around it. */
  owner: string;
}

/** Gathers the tests of a run from the classes that the build's test tasks look at. */
export class Picker {
  readonly names: TestOrder["names"] = [];
  private readonly candidates: Candidate[];
  private readonly picked = new Map<Launch, Step["owners"]>();

  constructor(built: Built) {
    const launches = built.runtime.launches.filter((launch) => launch.tests && frameworksOf(launch).length > 0);
    this.candidates = launches.flatMap((launch) => {
      const classes = built.classesOf(launch.own).filter(({ name }) => !/\$\d|-info$/.test(name));
      const names = new Set(classes.map(({ name }) => name));
      const ownerOf = (name: string): string =>
        [...name.matchAll(/\$/g)].map(({ index }) => name.slice(0, index)).find((outer) => names.has(outer)) ?? name;
      return classes.map((each) => ({ ...each, launch, owner: ownerOf(each.name) }));
    });
  }

  get steps(): Step[] {
    const order = [...new Set(this.candidates.map(({ launch }) => launch))].filter((launch) => this.picked.has(launch));
    return order.map((launch) => ({ launch, owners: new Map([...this.picked.get(launch)!].sort()) }));
  }

  get isEmpty(): boolean {
    return this.candidates.length === 0;
  }

  /** What the build's `test` would run, of the classes that the test holds for. */
  addUsual(holds: (candidate: Candidate) => boolean = () => true): boolean {
    const usual = this.candidates.filter((each) => holds(each) && isUsual(each));
    for (const each of usual) this.add(each);
    return usual.length > 0;
  }

  /** A class, a method, a package, a file or a folder, with `*` for any text. */
  addNamed(view: Pick<Sources, "existingPath">, given: string): void {
    const text = given.trim().replace("::", "#").replace(/\(.*/s, "");
    const [type = "", method] = text.split("#");
    const path = /[\\/]|\.java$/.test(type) ? view.existingPath(type) : undefined;
    if (path !== undefined && !path.endsWith(".java")) {
      if (this.addUsual(({ source }) => `/${source}`.startsWith(`/${path}/`.replace("//", "/")))) return;
      throw new Failure("no_tests", `${given} holds no class that the build's tests include.`);
    }
    const matcher = new RegExp(`^(.*[.$])?${wildcards(type).replaceAll("\\.", "[.$]")}$`, "u");
    const named = this.candidates.filter((each) =>
      path ? each.source === path && each.name === each.owner : matcher.test(each.name),
    );
    // A pattern means the classes that some task of the build would take.
    const wanted = type.includes("*")
      ? named.filter((each) => (type.endsWith("*") ? isUsual(each) : isAdmitted(each)))
      : named;
    if (wanted.length > 0) return this.addClasses(given, wanted, method);
    if (method === undefined && this.addUsual(({ name }) => `.${name}`.includes(`.${type}.`))) return;
    // Order.sums is Order#sums.
    if (method === undefined && /\p{Lu}[^.]*\.\p{Ll}[^.]*$/u.test(type))
      return this.addNamed(view, type.replace(/\.(?=[^.]*$)/, "#"));
    const near = nearNames(
      clip(lastSegment(type), 200),
      this.candidates.map(({ owner }) => lastSegment(owner)),
      3,
    );
    const hint = near.length > 0 ? ` Did you mean ${[...new Set(near)].join(" or ")}?` : "";
    throw new Failure("no_tests", `No test class or package matches ${given}.${hint}`);
  }

  /** A test that ran before. False if its class is gone. */
  addKnown(owner: string, type: string, method: string | undefined): boolean {
    const isInside =
      method !== undefined && `${type}$`.startsWith(`${owner}$`) && !method.startsWith("initializationError");
    const classes = this.candidates.filter(({ name }) => name === (isInside ? type : owner));
    this.addClasses(undefined, classes, isInside ? method.replace(/\(.*/s, "") : undefined);
    return classes.length > 0;
  }

  /** A class that is named runs whatever the includes say, in the task that fits it best. */
  private addClasses(given: string | undefined, classes: Candidate[], method: string | undefined): void {
    const test = `(\\$.*)?#${method ? wildcards(method) : ".*"}`;
    for (const same of groupBy(classes, ({ path }) => path).values()) {
      const usual = same.filter(isUsual);
      for (const each of usual.length > 0
        ? usual
        : [same.find(isAdmitted) ?? same.find(({ launch }) => !launch.tests!.isOnlyNamed) ?? same[0]!]) {
        const only = method === undefined && each.name === each.owner ? undefined : quoteRegExp(each.name) + test;
        this.add(each, only);
        const inner = this.candidates.filter(
          (other) => other.launch === each.launch && other.name.startsWith(`${each.name}$`),
        );
        for (const other of inner.filter(isAdmitted)) this.add(other, only);
      }
    }
    const pattern = `(${classes.map(({ name }) => quoteRegExp(name)).join("|")})${test}`;
    if (given !== undefined) this.names.push({ given, pattern });
  }

  private add({ launch, owner, name }: Candidate, only?: string): void {
    const owners = this.picked.get(launch) ?? new Map<string, { classes: string[]; only?: string[] }>();
    const { classes, only: others } = owners.get(owner) ?? { classes: [], only: [] };
    owners.set(owner, {
      classes: [...new Set([...classes, name])],
      only: only && others ? [...others, only] : undefined,
    });
    this.picked.set(launch, owners);
  }
}

function wildcards(text: string): string {
  return text.split(/\*+/).map(quoteRegExp).join(".*");
}

function isAdmitted({ launch, name }: Candidate): boolean {
  return admitsClass(launch.tests!, name);
}

function isUsual(candidate: Candidate): boolean {
  return !candidate.launch.tests!.isOnlyNamed && isAdmitted(candidate);
}
