import { Failure } from "../../base/errors.js";
import type { Site } from "../../compile/facts.js";
import { frameText } from "../context/code.js";
import type { RunContext } from "../context/observer.js";
import type { CodePlace } from "../context/place.js";
import type { Evaluated, FrameFacts } from "../jvm/debug-facts.js";
import type { DebuggerConnection } from "./link.js";
import { compileWith, type Probe } from "./planter.js";

/**
 * A probe that wraps the expression in a lambda, for src/jvm/debugger/Lifted to extract. With a type, the value is
 * converted as by an assignment.
 */
export function probeOfValue(place: CodePlace, expression: string, type?: string | ((site: Site) => string)): Probe {
  return {
    place,
    expressions: [expression],
    code: ([code], site) => {
      const body = type ? `{ ${typeof type === "string" ? type : type(site)} value$ = ${code}; return value$; }` : code;
      return `javalspmcp.Watch.value(() -> ${body});`;
    },
  };
}

export interface ExpressionRequest {
  code: string;
  isCondition?: boolean;
  /** The local variable that takes the value. */
  assign?: string;
}

/**
 * Evaluates Java in the frames of a stopped JVM. javac compiles each expression into the source at the frame's line.
 */
export class Expressions {
  /** The keys of the expressions whose classes the present debugger already has. */
  private readonly known = new Set<string>();

  constructor(
    private readonly context: RunContext,
    private readonly link: DebuggerConnection,
  ) {}

  forget(): void {
    this.known.clear();
  }

  async evaluate(thread: number, index: number, frame: FrameFacts, question: ExpressionRequest): Promise<Evaluated> {
    const own = this.context.code.frameOf(frame);
    if (!own)
      throw new Failure("refused", `Expressions need a frame of the project's code, and this is ${frameText(frame)}.`);
    const names = frame.variables.flatMap(({ kind, name }) => (kind === "field" ? [] : name));
    const key = JSON.stringify([own.frame, names, question]);
    const { code, isCondition, assign } = question;
    const place: CodePlace = { kind: "line", at: `${own.path}:${own.line}`, ...own };
    // A line may hold several scopes, and the frame's variables tell which is running.
    const fits = ({ type, locals, declares }: Site): number =>
      Number(type === frame.type) + Number(names.every((name) => name in locals && name !== declares));
    const probe: Probe = {
      ...probeOfValue(place, code, isCondition ? "boolean" : assign && (({ locals }) => locals[assign] ?? "Object")),
      choose: (sites) => sites.filter((site) => sites.every((other) => fits(site) >= fits(other))),
    };
    const classes = this.known.has(key) ? [] : [...(await compileWith(this.context, [probe])).classes.values()];
    const fields = { thread: String(thread), frame: String(index), key, assign };
    const result = await this.link.ask("evaluate", {
      ...fields,
      class: classes.map((each) => each.toString("base64")),
    });
    this.known.add(key);
    return result;
  }
}
