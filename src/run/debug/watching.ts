import type { Observer, RunContext } from "../context/observer.js";
import type { Watch } from "../context/place.js";
import { symbolOfTest } from "../context/run.js";
import type { RunEvent } from "../jvm/facts.js";
import { writeAgentOption, writerOf } from "./field-writes.js";
import { guarded, plant, type Probe } from "./planter.js";

function probeFor({ place, expressions, when }: Watch, id: number): Probe {
  return {
    place,
    expressions: [...expressions.map(({ code }) => code), ...(when === undefined ? [] : [when])],
    code: (all) => {
      const taken = all
        .slice(0, expressions.length)
        .map(
          (each) =>
            `try { javalspmcp.Watch.add((${each})); } catch (java.lang.Throwable value$) { javalspmcp.Watch.fail(value$); }`,
        );
      const isField = place.kind === "field";
      const steps = isField
        ? ["javalspmcp.Watch.add(written$);", ...taken, `javalspmcp.Watch.sendWrite(${id});`]
        : [...taken, `javalspmcp.Watch.send(${id});`];
      const record = `if (javalspmcp.Watch.matches(${id})) { ${steps.join(" ")} }`;
      const code = guarded(id, all[expressions.length] ?? "true", record, `javalspmcp.Watch.doubt(${id}, when$);`);
      return isField ? `if (id$ == ${id}) { ${code} }` : code;
    },
  };
}

/** Records expressions through probes that are compiled into the run's classes. */
export class Watching implements Observer {
  /** By watch, the last counts that the present JVM has sent. */
  private told = new Map<number, Extract<RunEvent, { kind: "tally" }>>();

  constructor(
    private readonly context: RunContext,
    private readonly watches: Watch[],
  ) {}

  async prepare(): Promise<void> {
    const wheres = await plant(this.context, this.watches.map(probeFor));
    this.context.run.watched = this.watches.map(({ place: { at, kind }, when }, index) => ({
      at,
      when,
      isField: kind === "field",
      where: wheres[index],
      hits: [],
      reached: 0,
      matched: 0,
      undecided: 0,
    }));
  }

  async next(): Promise<{ options: string[]; request: object }> {
    this.told = new Map();
    const watch = this.watches.map(({ place, limit }, index) => {
      const left = limit - this.context.run.watched[index]!.hits.length;
      return place.kind === "field" ? `${left} ${place.type} ${place.name}` : String(left);
    });
    const fields = this.watches.flatMap(({ place }) => (place.kind === "field" ? place : []));
    return { options: fields.length > 0 ? [await writeAgentOption(this.context, fields)] : [], request: { watch } };
  }

  onEvent(event: RunEvent): void {
    if (event.kind !== "hit" && event.kind !== "tally") return;
    const { run, faults } = this.context;
    const watched = run.watched[event.id]!;
    if (event.kind === "hit") {
      const { place, expressions } = this.watches[event.id]!;
      const names = [...(place.kind === "field" ? [place.name] : []), ...expressions.map(({ given }) => given)];
      const values = names.map((name, index): [string, string] => [
        name,
        faults.translate(event.values[index] ?? "<before super(…)>"),
      ]);
      watched.hits.push({
        values: Object.fromEntries(values),
        thread: event.thread,
        test: run.current && symbolOfTest(run.current),
        ...(event.frames && writerOf(this.context.code, event.frames)),
      });
      return;
    }
    for (const key of ["reached", "matched", "undecided"] as const)
      watched[key] += event[key] - (this.told.get(event.id)?.[key] ?? 0);
    watched.doubt ??= event.doubt;
    this.told.set(event.id, event);
  }
}
