import { Failure } from "../../base/errors.js";
import { some } from "../../base/words.js";
import type { RunContext } from "../context/observer.js";
import type { Breakpoint } from "../context/place.js";
import type { Evaluated, FrameFacts, HeldThread, Stopped } from "../jvm/debug-facts.js";
import type { StackFrame } from "../jvm/facts.js";
import type { ExpressionRequest, Expressions } from "./expressions.js";
import type { DebuggerConnection } from "./link.js";

/** Which frame a caller means. By default the stopped thread's innermost one in the project's code. */
export interface Focus {
  thread?: string | undefined;
  /** Zero-based, from the innermost. */
  frame?: number | undefined;
}

export interface StopState {
  thread: { id: number; name: string };
  stack: StackFrame[];
  index: number;
  frame: FrameFacts;
}

/** A JVM in which every thread is suspended. The object is valid until the JVM continues. */
export class Stop {
  breakpoint: Breakpoint | undefined;
  /** Why it is not known whether the breakpoint's condition holds. */
  doubt: string | undefined;
  /** The deadlocked threads. Set only when the stop comes from a pause. */
  deadlocked: HeldThread[] | undefined;

  constructor(
    private readonly context: RunContext,
    private readonly link: DebuggerConnection,
    private readonly expressions: Expressions,
    readonly news: Omit<Stopped, "kind" | "ids">,
  ) {}

  /** The stop after a pause. Its thread is the one that is most likely of interest. */
  static async ofPause(context: RunContext, link: DebuggerConnection, expressions: Expressions): Promise<Stop> {
    const threads = await link.ask("threads", {});
    const weight = ({ isDeadlocked, frames, state, name }: HeldThread): number =>
      8 * Number(isDeadlocked) +
      4 * Number(context.code.framesOf(frames).length > 0) +
      2 * Number(state === "RUNNABLE" && frames.length > 0) +
      (3 * Number(name === "main")) / 2;
    const { id, name } = threads.reduce((a, b) => (weight(b) > weight(a) ? b : a));
    const stop = new Stop(context, link, expressions, { thread: id, name });
    return Object.assign(stop, { deadlocked: threads.filter(({ isDeadlocked }) => isDeadlocked) });
  }

  get reason(): "breakpoint" | "exception" | "field" | "step" | "pause" | "deadlock" {
    const kind = this.breakpoint?.place.kind;
    if (kind) return kind === "exception" || kind === "field" ? kind : "breakpoint";
    return !this.deadlocked ? "step" : this.deadlocked.length > 0 ? "deadlock" : "pause";
  }

  threads(): Promise<HeldThread[]> {
    return this.link.ask("threads", {});
  }

  /** Finds a thread by its name or its id. The default is the one that stopped. */
  async threadNamed(given: string | undefined): Promise<StopState["thread"]> {
    if (given === undefined) return { id: this.news.thread, name: this.news.name };
    const threads = await this.threads();
    const found = threads.filter(({ name, id }) => name === given || String(id) === given);
    if (found.length === 1) return found[0]!;
    const choice = (found.length > 0 ? found : threads).map(({ name, id }) => `${name} (${id})`);
    throw new Failure("invalid_arguments", `Give the name or id of one of these threads: ${some(choice, 30)}.`);
  }

  async look(focus: Focus = {}): Promise<StopState> {
    const thread = await this.threadNamed(focus.thread);
    const stack = await this.link.ask("frames", { thread: String(thread.id) });
    // A step or a breakpoint in a library has stopped where the caller wanted.
    const isMeant = focus.thread === undefined && (this.reason === "step" || this.reason === "breakpoint");
    const index =
      focus.frame ??
      (isMeant
        ? 0
        : Math.max(
            stack.findIndex((each) => this.context.code.frameOf(each)),
            0,
          ));
    if (index >= stack.length) throw new Failure("invalid_arguments", `${thread.name} has ${stack.length} frames.`);
    const frame = await this.link.ask("variables", { thread: String(thread.id), frame: String(index) });
    return { thread, stack, index, frame };
  }

  async evaluate(question: ExpressionRequest, focus: Focus = {}): Promise<Evaluated> {
    const { thread, index, frame } = await this.look(focus);
    return this.expressions.evaluate(thread.id, index, frame, question);
  }

  /** `target` is a local variable, or anything else that can be assigned to. */
  async set(target: string, code: string, focus: Focus): Promise<Evaluated> {
    const { thread, index, frame } = await this.look(focus);
    const isLocal = frame.variables.some(({ kind, name }) => kind !== "field" && name === target);
    const question = isLocal ? { code, assign: target } : { code: `${target} = ${code}` };
    return this.expressions.evaluate(thread.id, index, frame, question);
  }
}
