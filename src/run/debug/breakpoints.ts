import { join } from "node:path";
import { Failure } from "../../base/errors.js";
import type { Site } from "../../compile/facts.js";
import type { RunContext } from "../context/observer.js";
import type { Breakpoint, CodePlace } from "../context/place.js";
import type { BreakpointRequest } from "../jvm/debug-facts.js";
import { probeOfValue } from "./expressions.js";
import type { DebuggerConnection } from "./link.js";
import { classesAt, compileWith, guarded, plant, type Probe } from "./planter.js";
import { isInExpression } from "./sites.js";

/** The one real breakpoint, in Watch.halt, that all conditions compiled into the code share. */
const halt: BreakpointRequest = {
  id: "planted",
  on: "method",
  class: ["javalspmcp.Watch"],
  name: "halt",
  parameter: ["*"],
};

function isInSource(breakpoint: Breakpoint): breakpoint is Breakpoint & { place: CodePlace } {
  return "path" in breakpoint.place;
}

/** The breakpoints of a session, by id. */
export class Breakpoints {
  readonly all = new Map<string, Breakpoint>();
  /** How many conditions are compiled into the run's classes. */
  planted = 0;
  private made = 0;
  /** The breakpoints whose condition is about a lambda on their line. The code around the lambda does not stop. */
  private readonly inLambdas = new WeakSet<Breakpoint>();

  constructor(
    private readonly context: RunContext,
    private readonly link: DebuggerConnection,
  ) {}

  get requests(): BreakpointRequest[] {
    const own = [...this.all].flatMap(([id, each]) => (id.startsWith(halt.id) ? [] : this.requestOf(id, each)));
    return this.planted > 0 ? [halt, ...own] : own;
  }

  /** The condition that is still to be checked when the JVM stops there. */
  conditionOf(id: string): string | undefined {
    return id.startsWith(halt.id) ? undefined : this.all.get(id)?.when;
  }

  /** Compiles the conditions into the classes, before a JVM of ours starts. A false one then costs no round trip. */
  async plant(breakpoints: Breakpoint[]): Promise<void> {
    const conditional = breakpoints.filter(isInSource).filter(({ when }) => when !== undefined);
    await this.add(breakpoints.filter((each) => !conditional.some((other) => other === each)));
    const probes = conditional.map(({ place, when }, id): Probe => {
      const stop = (site: Site, error: string): string =>
        `javalspmcp.Watch.${isInExpression(site) ? "haltAfterPass" : "halt"}(${id}, ${error});`;
      return {
        place,
        expressions: [when!],
        code: ([condition], site) => guarded(id, condition!, stop(site, "null"), stop(site, "when$")),
      };
    });
    await plant(this.context, probes);
    for (const each of conditional) this.all.set(`${halt.id}${this.planted++}`, each);
  }

  /** Adds all of the breakpoints or none. Each replaces an earlier one at the same place. */
  async add(breakpoints: Breakpoint[]): Promise<void> {
    for (const each of breakpoints.filter(isInSource)) {
      await this.requireCode(each.place);
      if (each.when === undefined) continue;
      const { sites } = await compileWith(this.context, [probeOfValue(each.place, each.when, "boolean")]);
      if (sites[0]!.role === "lambda") this.inLambdas.add(each);
    }
    for (const each of breakpoints) {
      await this.remove(({ place }) => place.at === each.place.at);
      const id = String(++this.made);
      this.all.set(id, each);
      if (this.link.isConnected) await this.link.ask("break", this.requestOf(id, each));
    }
  }

  async remove(isMeant: (breakpoint: Breakpoint) => boolean): Promise<void> {
    for (const [id, each] of this.all)
      if (isMeant(each) && this.all.delete(id) && this.link.isConnected) await this.link.ask("clear", { id });
  }

  private async requireCode(place: CodePlace): Promise<void> {
    const file = classesAt(this.context, place).map(({ path }) => join(this.context.runFolder.copy.base, path));
    const lines = await this.link.ask("lines", { file });
    const [first, last] = place.kind === "method" ? place.lines : [place.line, place.line];
    if (lines.some((line) => first <= line && line <= last)) return;
    const near = [lines.findLast((line) => line < first), lines.find((line) => line > last)].filter(Boolean);
    const hint =
      near.length > 0
        ? ` The nearest lines that have are ${near.join(" and ")}.`
        : " The build may compile without lines.";
    throw new Failure("invalid_arguments", `${place.at} has no code to stop at.${hint}`);
  }

  private requestOf(id: string, breakpoint: Breakpoint): BreakpointRequest {
    const { place, access } = breakpoint;
    const inFile = (own: CodePlace): string[] => classesAt(this.context, own).map(({ name }) => name);
    switch (place.kind) {
      case "line":
        return {
          id,
          on: "line",
          class: inFile(place),
          line: String(place.line),
          name: this.inLambdas.has(breakpoint) ? "lambda$" : undefined,
        };
      case "method":
        // Only javac knows the numbers of local classes.
        return {
          id,
          on: "method",
          class: /\$\d/.test(place.type) ? inFile(place) : [place.type],
          name: place.name,
          line: place.lines.map(String),
        };
      case "library":
        return { id, on: "method", class: [place.type], name: place.name, parameter: place.parameters ?? ["*"] };
      case "field":
        return { id, on: "field", class: [place.type], name: place.name, access };
      default:
        return { id, on: "exception", class: [place.type] };
    }
  }
}
