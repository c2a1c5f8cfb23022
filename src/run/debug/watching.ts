import type { Observer, RunContext } from "../context/observer.js";
import type { Watch } from "../context/place.js";
import { symbolOfTest } from "../context/run.js";
import type { RunEvent } from "../jvm/facts.js";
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
      const record = `if (javalspmcp.Watch.matches(${id})) { ${taken.join(" ")} javalspmcp.Watch.send(${id}); }`;
      return guarded(id, all[expressions.length] ?? "true", record, `javalspmcp.Watch.doubt(${id}, when$);`);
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
    this.context.run.watched = this.watches.map(({ place: { at }, when }, index) => ({
      at,
      when,
      where: wheres[index],
      hits: [],
      reached: 0,
      matched: 0,
      undecided: 0,
    }));
  }

  next(): Promise<{ request: object }> {
    this.told = new Map();
    const limits = this.watches.map(({ limit }, index) => limit - this.context.run.watched[index]!.hits.length);
    return Promise.resolve({ request: { watch: limits.map(String) } });
  }

  onEvent(event: RunEvent): void {
    if (event.kind !== "hit" && event.kind !== "tally") return;
    const { run, faults } = this.context;
    const watched = run.watched[event.id]!;
    if (event.kind === "hit") {
      const { expressions } = this.watches[event.id]!;
      const values = expressions.map(({ given }, index): [string, string] => [
        given,
        faults.translate(event.values[index]!),
      ]);
      watched.hits.push({
        values: Object.fromEntries(values),
        thread: event.thread,
        test: run.current && symbolOfTest(run.current),
      });
      return;
    }
    for (const key of ["reached", "matched", "undecided"] as const)
      watched[key] += event[key] - (this.told.get(event.id)?.[key] ?? 0);
    watched.doubt ??= event.doubt;
    this.told.set(event.id, event);
  }
}
