import * as z from "zod";
import { frameText } from "../../run/context/code.js";
import { variablesOf } from "../../run/context/findings.js";
import { symbolOfTest } from "../../run/context/run.js";
import type { DebugSession } from "../../run/debug/session.js";
import type { Focus, Stop } from "../../run/debug/stop.js";
import type { HeldThread } from "../../run/jvm/debug-facts.js";
import { frameLines, frameShape, variableLines, variablesShape } from "../runs/frames.js";

const numberedShape = frameShape.partial().extend({ number: z.number(), frame: z.string() });

export const stopShape = numberedShape.extend({
  reason: z.enum(["breakpoint", "exception", "field", "step", "pause", "deadlock"]),
  at: z.string().optional(),
  thread: z.string(),
  test: z.string().optional(),
  exception: z.string().optional(),
  value: z.string().optional(),
  newValue: z.string().optional(),
  frames: z.array(numberedShape),
  ...variablesShape,
});

export const threadShape = z.object({
  id: z.number(),
  name: z.string(),
  state: z.string(),
  lock: z.string().optional(),
  owner: z.string().optional(),
  isDeadlocked: z.boolean(),
  frames: z.array(frameShape),
});

export function threadsAnswer(
  { context }: DebugSession,
  threads: HeldThread[],
): { data: z.input<typeof threadShape>[]; lines: string[] } {
  return {
    data: threads.map((each) => ({ ...each, frames: context.code.framesOf(each.frames).slice(0, 10) })),
    lines: context.faults.threadsText(threads),
  };
}

/** The fields that were last shown. The answer to a step leaves them out if none has changed. */
const lastFields = new WeakMap<DebugSession, string>();

function causeOf({ reason, breakpoint, news }: Stop): string {
  if (reason === "exception") return `on ${news.exception}`;
  if (reason === "field") {
    const { at } = breakpoint!.place;
    return news.newValue === undefined
      ? `before a read of ${at}: ${news.value}`
      : `before a write of ${at}: ${news.value} -> ${news.newValue}`;
  }
  return { breakpoint: "at a breakpoint", step: "after a step", pause: "by a pause", deadlock: "in a deadlock" }[
    reason
  ];
}

/** A frame with its variables, and the project's frames around it. `all` names the part that is to be shown in full. */
export async function stopAnswer(
  session: DebugSession,
  focus: Focus,
  all: "frames" | "variables" | undefined,
  warn: (message: string) => void,
): Promise<{ data: z.input<typeof stopShape>; lines: string[] }> {
  const stop = session.requireStop();
  const { run, code, faults } = session.context;
  const { thread, stack, index, frame } = await stop.look(focus);
  const numbered = stack.map((each, place) => ({
    number: place + 1,
    ...(code.frameOf(each) ?? { frame: frameText(each) }),
  }));
  const outermost = numbered.findLastIndex((each) => "path" in each);
  const shown = numbered.filter(
    (each, place) =>
      place === 0 || place === index || "path" in each || (all === "frames" && (place < outermost || outermost < 0)),
  );
  const frames = shown.filter(({ number }, place) => place < (all === "frames" ? 80 : 5) || number === index + 1);
  const variables = variablesOf({
    ...frame,
    variables: frame.variables.map((each) => ({ ...each, value: faults.translate(each.value) })),
  });
  if (frame.isStale)
    warn(
      `The JVM runs other code for ${frame.type}.${frame.method} than its source gives, so lines and expressions may be wrong.`,
    );
  if (frame.lacksNames) warn(`${frame.type} was compiled without -g, so its local variables are unknown.`);
  const { exception, value, newValue } = stop.news;
  const test = run.current && symbolOfTest(run.current);
  const fields = JSON.stringify([frame.self, variables.fields]);
  const isSame = !all && stop.reason === "step" && lastFields.get(session) === fields;
  lastFields.set(session, fields);
  const told = new Set<string>();
  const lines = [
    `${run.id} stopped ${causeOf(stop)}, thread ${JSON.stringify(thread.name)}${test ? `, in ${test}` : ""}`,
    ...(stop.doubt ? [stop.doubt] : []),
    ...frames.flatMap((each) => [
      `#${each.number} ${"path" in each ? frameLines([each], told)[0] : each.frame}`,
      ...(each.number === index + 1 && all !== "frames"
        ? variableLines(isSame ? { ...variables, fields: {} } : variables, all ? 100 : undefined)
        : []),
    ]),
    ...(frames.length < shown.length ? [`and ${shown.length - frames.length} more (action=frames)`] : []),
  ];
  const data = {
    reason: stop.reason,
    at: stop.breakpoint?.place.at,
    thread: thread.name,
    test,
    exception,
    value,
    newValue,
  };
  return { data: { ...data, ...numbered[index]!, ...variables, frames }, lines };
}
