// The part of the symbolic execution (see trace.ts) that handles `try`. Inside one, each call and each operation that
// can fail is a branch, so a `catch` or `finally` sees the locals as they are at the place that throws.
import { part, parts, type Code } from "./code.js";
import { places } from "./footprint.js";
import type { Machine } from "./machine.js";
import { catches } from "./patterns.js";
import { no } from "./values.js";

export function attempt(machine: Machine, code: Code): void {
  const last = part(code, "finally");
  const work = (): void => withHandlers(machine, code);
  if (last) machine.finally(watched(machine, work), () => machine.run(last));
  else work();
}

function watched(machine: Machine, work: () => void): () => void {
  return () => {
    machine.body.tries++;
    machine.inside("try", work);
    machine.body.tries--;
  };
}

function withHandlers(machine: Machine, code: Code): void {
  const clauses = parts(code, "catchClauses");
  const work = (): void => withResources(machine, parts(code, "resources"), part(code, "body")!);
  if (clauses.length === 0) return work();
  const thrown = machine.jumpsOf(watched(machine, work), ({ kind }) => kind === "throw");
  const ends = [machine.state];
  machine.state = machine.state.fork(no);
  const exception = machine.land(thrown);
  for (const clause of machine.state.isReached ? clauses : []) {
    const variable = part(clause, "exception")!;
    const caught = machine.split(catches(machine, part(variable, "type")!, exception));
    const others = machine.state;
    machine.state = caught;
    caught.locals.set(variable.referent ?? variable, exception);
    machine.inside("catch", () => machine.run(part(clause, "body")!));
    ends.push(machine.state);
    machine.state = others;
  }
  machine.jump("throw", exception);
  machine.join(ends);
}

function withResources(machine: Machine, [resource, ...rest]: Code[], body: Code): void {
  if (!resource) return machine.run(body);
  const { values, options } = machine;
  const object = machine.standIn(resource, "expression", resource.type, machine.value(resource));
  const close = (): void => {
    const { implied } = resource;
    // If the body throws too, this exception is suppressed. In a `finally` it would replace the body's.
    const { writes } = options.effects.ofCall({
      ...resource,
      kind: "MethodInvocation",
      referent: implied,
      parts: [object],
    });
    const isSuppressed = writes.has(places.outcome) || (implied?.path !== undefined && writes.has(places.anything));
    if (isSuppressed) machine.step(resource, "suppress", []);
    machine.impliedCall(resource, implied, object);
  };
  machine.finally(
    watched(machine, () => withResources(machine, rest, body)),
    () => machine.branch(values.isNull(machine.value(object)), () => undefined, close),
  );
}
