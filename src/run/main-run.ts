import { commandOf, type Prepared } from "./context/commands.js";
import { Exchange } from "./context/exchange.js";
import { wishesOf, type Observer, type Scene } from "./context/observer.js";
import type { MainOrder, Run } from "./context/run.js";

export async function runMain(
  scene: Scene,
  order: MainOrder,
  prepared: Prepared,
  observers: Observer[],
): Promise<void> {
  const { run, stage, programs, faults } = scene;
  const { main, args: arg, stdin } = order;
  const { options, request } = await wishesOf(observers, order.launch);
  const tuning = { jvmArgs: [...order.jvmArgs, ...options], isShort: false, isRecorded: false };
  const { jvm } = stage.jvmFor(await commandOf(programs, stage, prepared, tuning));
  const output = (): string => faults.translate(jvm.output.text);
  const program: Run["program"] = (run.program = { output });
  const end = await new Exchange(run, jvm, faults, observers).ask({ main, arg, stdin, ...request }, [], (event) => {
    if (event.kind === "uncaught") program.fault = faults.of(event.error);
  });
  program.exitCode = Number(end);
}
