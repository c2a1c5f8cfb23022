import { commandOf, type Prepared } from "./context/commands.js";
import { JvmExchange } from "./context/exchange.js";
import { jvmSettingsOf, type Observer, type RunContext } from "./context/observer.js";
import type { MainRunRequest, Run } from "./context/run.js";
import type { OutputPart } from "./jvm/output.js";

export async function runMain(
  context: RunContext,
  order: MainRunRequest,
  prepared: Prepared,
  observers: Observer[],
): Promise<void> {
  const { run, runFolder, programs, faults } = context;
  const { main, args: arg, stdin } = order;
  const { options, request } = await jvmSettingsOf(observers, order.launch);
  const tuning = { jvmArgs: [...order.jvmArgs, ...options], isShort: false, isRecorded: false };
  const { jvm } = runFolder.jvmFor(await commandOf(programs, runFolder, prepared, tuning));
  const output = (): string => faults.translate(jvm.output.text);
  let isEndTold = false;
  const newOutput = (): OutputPart => {
    const { text, from } = isEndTold ? { text: jvm.output.text, from: 0 } : jvm.output.takeNew();
    isEndTold = !run.isRunning;
    return { text: faults.translate(text), from };
  };
  const program: Run["program"] = (run.program = { output, newOutput });
  const end = await new JvmExchange(run, jvm, faults, observers).ask({ main, arg, stdin, ...request }, [], (event) => {
    if (event.kind === "uncaught") program.fault = faults.of(event.error);
  });
  program.exitCode = Number(end);
}
