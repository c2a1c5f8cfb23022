import { OwnedProcess } from "../../base/owned-process.js";
import type { ToolCommand } from "../../build/invocation/tool-command.js";

const keptCharacters = 20_000;

/** A run of Maven or Gradle that ends, with all that it started, when it is stopped or when the daemon dies. */
export class ToolProcess {
  /** The end of what it has printed. */
  output = "";
  /** Resolves with the exit code, or with why there is none. */
  readonly ended: Promise<number | string>;
  private readonly process: OwnedProcess;

  constructor({ program, args, env }: ToolCommand, cwd: string) {
    this.process = new OwnedProcess(program, args, { cwd, env: { ...env, PWD: cwd }, hasInput: false });
    this.process.onOutput((text) => (this.output = (this.output + text).slice(-keptCharacters)));
    this.ended = this.process.ended.then((how) => (how instanceof Error ? how.message : how));
  }

  async stop(): Promise<void> {
    this.process.kill();
    await this.ended;
  }
}
