/**
 * What a watch on a field needs besides its probe. The agent in src/jvm/writes has every write of the field call the
 * probe, which is a method that is added to the field's class. The probe sends the value and the stack.
 */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { privateFolder } from "../../base/folders.js";
import type { RunningCode } from "../context/code.js";
import type { Hit } from "../context/findings.js";
import type { RunContext } from "../context/observer.js";
import type { FieldPlace } from "../context/place.js";
import type { StackFrame } from "../jvm/facts.js";

/** A setter alone does not say who set it. */
const mostFrames = 3;

/** The JVM option that starts the agent. */
export async function writeAgentOption(
  { programs, runFolder, code }: RunContext,
  fields: FieldPlace[],
): Promise<string> {
  const [folder, tools] = [privateFolder(join(runFolder.work, "writes")), await programs.writeAgent()];
  const inJvm = (name: string): string => name.replaceAll(".", "/");
  const lists = {
    tools,
    classes: [...code.classes.keys()].map(inJvm),
    fields: fields.map(({ type, name }) => `${inJvm(type)} ${name}`),
  };
  for (const [name, lines] of Object.entries(lists)) writeFileSync(join(folder, name), lines.join("\n"));
  return `-javaagent:${tools[0]}=${folder}`;
}

/** Who wrote the field, by the stack that the probe has sent. */
export function writerOf(code: RunningCode, stack: StackFrame[]): Pick<Hit, "frames" | "by"> {
  // Up to Java 10, javac has a nested class reach a private field through a method that has no line of its own.
  const frames = stack.filter(
    ({ type, method }) => !type.startsWith("javalspmcp.") && !/^((w|staticW)atch\$|access\$\d+)$/.test(method),
  );
  const writer = frames.find(({ type }) => !/^(java|jdk|sun)\./.test(type));
  const isForeign = writer && !code.classes.has(writer.type);
  return {
    frames: code.framesOf(frames).slice(0, mostFrames),
    by: isForeign ? `${writer.type}.${writer.method}` : undefined,
  };
}
