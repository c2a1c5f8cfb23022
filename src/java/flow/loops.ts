// The part of the symbolic execution (see trace.ts) that handles loops. A loop's body is executed for one round, which
// stands for all. Whatever a round changes starts it with a name of its own, and the trace notes what the next round
// gets for that name. Trial rounds find out what changes.
import { assignedBy, part, parts, variableOf, within, type Code, type Referent } from "./code.js";
import { places } from "./footprint.js";
import { getMethod, hasNextMethod, nextMethod, sizeMethod } from "./library-effects.js";
import type { Machine } from "./machine.js";
import type { State } from "./state.js";
import { no, TooComplex, yes, type Value } from "./values.js";
import { contentsRead, elementOf, lengthOf } from "./variables.js";

const mostTrials = 12;

/** The parts of a round. `index` is the number of the round. */
interface Round {
  start?: (index: Value) => void;
  test?: (index: Value) => Value;
  /** What comes between the test and the body. */
  enter?: (index: Value) => void;
  /** What comes after the body. A result is the condition for another round. */
  end: () => Value | void;
}

export function loop(machine: Machine, code: Code): void {
  const condition = part(code, "expression");
  const test = condition && ((): Value => machine.condition(condition));
  if (code.kind === "EnhancedForStatement") return repeat(machine, code, overElements(machine, code, condition!));
  if (code.kind === "DoStatement") return repeat(machine, code, { end: test! });
  for (const each of parts(code, "initializers")) machine.value(each);
  const counter = counterOf(machine, code);
  const updaters = parts(code, "updaters").filter(
    (each) => !counter || variableOf(assignedBy(each) ?? each) !== counter,
  );
  repeat(machine, code, {
    start: counter && ((index) => void machine.state.locals.set(counter, index)),
    test,
    end: () => updaters.forEach((each) => machine.value(each)),
  });
}

/** The `i` of `for (int i = 0; ...; i++)`, if nothing else writes it. */
function counterOf(machine: Machine, code: Code): Referent | undefined {
  const [updater] = parts(code, "updaters");
  const variable = updater && assignedBy(updater) && variableOf(assignedBy(updater)!);
  const isByOne = updater?.text === "++" || (updater?.text === "+=" && updater.parts[1]!.constant === "1");
  if (!variable || !isByOne || parts(code, "updaters").length > 1) return undefined;
  const all = within(code);
  const isOwn = all.some(({ kind, referent }) => kind === "VariableDeclarationFragment" && referent === variable);
  const writes = all.filter((each) => assignedBy(each) && variableOf(assignedBy(each)!) === variable);
  const isFromZero = machine.state.locals.get(variable) === machine.values.literal("int", "0");
  return isOwn && isFromZero && writes.length === 1 ? variable : undefined;
}

/** An enhanced `for` as the loop that it stands for. */
function overElements(machine: Machine, code: Code, source: Code): Round {
  const { values } = machine;
  const variable = part(code, "parameter")!;
  const all = machine.value(source);
  const object = machine.standIn(source, "expression", source.type, all);
  const take = (value: Value, type: string | undefined): void =>
    void machine.state.locals.set(
      variable.referent ?? variable,
      machine.converted(variable, value, type, variable.type),
    );
  const below = (index: Value, limit: Value): Value => values.test(values.of("<", index, limit));
  const end = (): void => undefined;
  if (source.type?.endsWith("[]")) {
    return {
      test: (index) => below(index, lengthOf(machine, source, all)),
      enter: (index) => take(elementOf(machine, source, all, index).get(), source.type!.slice(0, -2)),
      end,
    };
  }
  if (machine.options.indexesLists && source.supertypes?.includes("java.util.List")) {
    const version = (): string => machine.state.versionsOf(contentsRead(machine, all)).join();
    const first = version();
    return {
      test: (index) => {
        if (version() !== first) machine.step(source, "watch for changes", []);
        return below(index, machine.impliedCall(source, sizeMethod, object));
      },
      enter: (index) => {
        const at = machine.standIn(source, "arguments", "int", index);
        take(machine.impliedCall(source, getMethod, object, at), getMethod.result);
      },
      end,
    };
  }
  const made = machine.impliedCall(source, source.implied, object);
  const iterator = machine.standIn(source, "expression", hasNextMethod.type, made);
  return {
    test: () => machine.impliedCall(source, hasNextMethod, iterator),
    enter: () => take(machine.impliedCall(source, nextMethod, iterator), nextMethod.result),
    end,
  };
}

function repeat(machine: Machine, code: Code, round: Round): void {
  const { values } = machine;
  firstTest(machine, round);
  const id = machine.step(code, "loop", [machine.count("loop")]);
  const entry = machine.state;
  const index = values.of("index", id);
  const [locals, changed] = [new Map<object | string, Value>(), new Set<string>()];
  const begin = (path: Value): void => {
    machine.state = entry.fork(path);
    for (const [key, start] of locals) machine.state.locals.set(key, start);
    for (const place of changed) machine.state.versions.set(place, id);
    if (changed.has(places.anything)) machine.state.wrote([places.anything]);
  };
  const execute = (): State[] => oneRound(machine, code, round, id, index);
  for (let trials = 0; ; trials++) {
    if (trials === mostTrials) throw new TooComplex();
    const known = locals.size + changed.size;
    const [again] = machine.trial(() => {
      begin(yes);
      return execute();
    }) as [State];
    if (!again.isReached) break;
    const ties = new Map<Value, number>();
    for (const [key, first] of entry.locals) {
      const next = again.locals.get(key)!;
      if (locals.has(key) || next === first) continue;
      const name = values.of(id, String(trials), first, next);
      ties.set(name, (ties.get(name) ?? 0) + 1);
      locals.set(key, values.of("carried", name, String(ties.get(name))));
    }
    for (const place of again.versions.keys())
      if (again.versionOf(place) !== entry.versionOf(place)) changed.add(place);
    if (locals.size + changed.size === known) break;
  }
  begin(entry.path);
  const [again, ...exits] = execute() as [State, ...State[]];
  if (again.isReached) {
    const condition = values.select([
      [again.path, yes],
      [values.and(entry.path, values.not(again.path)), no],
    ]);
    machine.body.rounds.push([id, values.of("again", condition, again.last)]);
    for (const [key, start] of locals) machine.body.rounds.push([start, again.locals.get(key)!]);
  }
  machine.join(exits);
}

/** A test that does not depend on the round fails before the first round or never, as it would before the loop. */
function firstTest(machine: Machine, { start, test }: Round): void {
  const first = (): void => {
    const zero = machine.values.literal("int", "0");
    start?.(zero);
    test?.(zero);
  };
  const { last, locals } = machine.state;
  const isQuiet = machine.trial(() => {
    first();
    return machine.state.last === last && [...locals].every(([key, value]) => machine.state.locals.get(key) === value);
  });
  if (isQuiet) first();
}

/** The state that goes into the next round, and then those that leave the loop. */
function oneRound(machine: Machine, code: Code, { start, test, enter, end }: Round, id: Value, index: Value): State[] {
  const { values, body } = machine;
  const { loops } = body;
  body.loops = [...loops, id];
  const exits: State[] = [];
  const goOnIf = (condition: Value | void): void => {
    if (condition) exits.push(machine.split(values.not(condition)));
  };
  const jumpsTo = (wanted: string, work: () => void): ReturnType<Machine["jumpsOf"]> =>
    machine.jumpsOf(work, ({ kind, target }) => kind === wanted && target === code);
  const breaks = jumpsTo("break", () =>
    machine.inside("loop", () => {
      start?.(index);
      goOnIf(test?.(index));
      enter?.(index);
      machine.land(jumpsTo("continue", () => machine.run(part(code, "body")!)));
      if (machine.state.isReached) goOnIf(end());
    }),
  );
  body.loops = loops;
  return [machine.state, machine.state.fork(no), ...exits, ...breaks.map(({ state }) => state)];
}
