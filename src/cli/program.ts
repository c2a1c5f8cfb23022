import { Command, CommanderError, Option } from "commander";
import { asFailure, codeOf } from "../base/errors.js";
import { productName, productVersion } from "../base/package.js";
import type { CallOptions } from "./commands/call.js";
import type { CheckOptions } from "./commands/check.js";
import type { ConnectOptions } from "./commands/connect.js";
import type { DoctorOptions } from "./commands/doctor.js";
import type { ScriptOptions } from "./commands/script.js";
import type { ServeOptions } from "./commands/serve.js";
import type { StdioOptions } from "./commands/stdio.js";
import type { TestOptions } from "./commands/test.js";
import type { SettingFlags } from "./common/options.js";
import type { HookOptions } from "./hook/hook.js";
import type { Format } from "./reports/annotations.js";
import type { InitOptions } from "./setup/init.js";

type Root = string | undefined;

const readOnly = ["--read-only", "allow previews, and no writes or runs"] as const;
const port = ["--port <n>", "0 picks a free one (default 8092)"] as const;
const host = ["--host <host>", "the address to listen on (default 127.0.0.1)"] as const;
const root = ["--root <dir>", "the project (default: the configured root, else the current folder)"] as const;
const junit = ["--junit <file>", "write a JUnit XML report"] as const;
const testOnStop = ["--test-on-stop", "before the agent ends its turn, run the tests that its changes affect"] as const;
const timeout = ["--timeout <seconds>", "give up after this long (default: wait for the import)"] as const;

const format = (): Option =>
  new Option("--format <kind>", "sarif and github are for CI servers").choices(["text", "sarif", "github"]);

/** Declares the commands. Each command's module is loaded only when it runs, which keeps start-up short. */
function declare(program: Command, defaultRoot: Root): void {
  const command = (usage: string, description: string): Command =>
    program.command(usage).description(description).option("--config <file>", "a JSON file of settings");
  command("serve [root]", "run the daemon in the foreground")
    .option(...port)
    .option(...host)
    .option(...readOnly)
    .option("--roots <dirs...>", "serve every project and worktree under these folders")
    .addOption(new Option("--background").hideHelp())
    .action(async (root: Root, options: ServeOptions) => {
      (await import("../base/young-heap.js")).fitYoungHeapTo(0);
      if (options.roots) await (await import("./commands/serve-roots.js")).serveRoots(root, options);
      else await (await import("./commands/serve.js")).serve(root, options, defaultRoot);
    });
  command(
    "call [tool] [symbol] [key=value...]",
    "call a tool, starting the root's daemon if need be; alone, list the tools",
  )
    .option(...root)
    .option("--json", "print data in place of text")
    .option(...timeout)
    .option(...readOnly)
    .helpOption(false)
    .option("-h, --help", "show the tools, or the arguments of one")
    .action(async (tool: string | undefined, _first: unknown, _rest: unknown, options: CallOptions, self: Command) => {
      const words = self.args.slice(1);
      if (tool !== undefined && !options.help) return (await import("./commands/call.js")).call(tool, words, options);
      await (await import("./commands/tool-help.js")).printToolHelp(tool, options, self.helpInformation());
    });
  command("check [root]", "print compile errors; exit 0 clean, 1 errors, 2 could not tell")
    .addOption(new Option("--severity <mildest>", "list milder problems too").choices(["error", "warning", "info"]))
    .option("--only-new", "leave out what the daemon's first build already had")
    .option("--all", "print every problem, not only the first 100")
    .addOption(format())
    .option(...timeout)
    .action(async (root: Root, options: CheckOptions) => (await import("./commands/check.js")).check(root, options));
  command(
    "test [tests...]",
    "run tests, by default those that the changes affect; exit 0 passed, 1 failed, 2 could not tell",
  )
    .option(...root)
    .option("--all", "run all that the build's test would")
    .option("--failed", "run those that failed when they last ran")
    .option("--base <revision>", "count changes from this git revision (default HEAD)")
    .option("--coverage", "show the changed lines that no test reached, or without any, each file's")
    .option("--mutate", "put small faults into the changed lines; exit 1 if the tests miss one")
    .option(
      "--mutate-in <file|symbol>",
      "the same for this code; may be repeated",
      (name: string, earlier: string[] = []) => [...earlier, name],
    )
    .addOption(
      new Option("--via <way>", "direct launches the test JVM, build runs Maven or Gradle (default auto)").choices([
        "auto",
        "direct",
        "build",
      ]),
    )
    .option(...junit)
    .addOption(format())
    .option("--timeout <seconds>", "end the run after this long, with a thread dump (default 600)")
    .action(async (names: string[], options: TestOptions) => (await import("./commands/test.js")).test(names, options));
  command("script <file>", "run a JSON list of calls with assertions; exit 0 held, 1 failed, 2 could not tell")
    .option(...root)
    .option(...junit)
    .option(...timeout)
    .option(...readOnly)
    .action(async (file: string, options: ScriptOptions) =>
      (await import("./commands/script.js")).script(file, options),
    );
  command("stdio [root]", "speak MCP on stdin and stdout, bridged to the root's daemon")
    .option("--json", "answer with structured content in place of text")
    .option("--kube <name>", "bridge to this Service in a cluster; root is then a project of its pod")
    .option("--namespace <name>", "with --kube (default: that of kubectl's context)")
    .option("--port <n>", "with --kube, the Service's port (default 8092)")
    .option(...readOnly)
    .action(async (root: Root, options: StdioOptions) => (await import("./commands/stdio.js")).stdio(root, options));
  command("init <client...>", "set the project up for claude, codex or opencode: tools, hooks, a skill and notes")
    .option(...root)
    .option(...testOnStop)
    .option("--dry-run", "show the changes, and write nothing")
    .option("--remove", "take out what init wrote")
    .action(async (names: string[], options: InitOptions) => (await import("./setup/init.js")).init(names, options));
  command("hook <client>", "answer a hook event on stdin with new compile errors; init sets this up")
    .option(...testOnStop)
    .action(async (name: string, options: HookOptions) => (await import("./hook/hook.js")).hook(name, options));
  command("connect <client>", "print what to paste into claude, opencode, codex, cursor, vscode or curl")
    .addOption(new Option("--transport <kind>", "print only this way").choices(["stdio", "http"]))
    .option(...root)
    .option(...port)
    .option(...host)
    .option(...readOnly)
    .action(async (name: string, options: ConnectOptions) =>
      (await import("./commands/connect.js")).connect(name, options),
    );
  command("list", "show the running daemons")
    .option("--json", "print data in place of a table")
    .action(async (options: SettingFlags) => (await import("./commands/manage.js")).list(options));
  command("stop [root]", "end the root's daemon")
    .option("--all", "end every daemon")
    .action(async (root: Root, options: SettingFlags) => (await import("./commands/manage.js")).stop(root, options));
  command("token", "print the bearer token")
    .option("--rotate", "replace it first")
    .action(async (options: SettingFlags) => (await import("./commands/manage.js")).token(options));
  command("doctor [root]", "check the installation and the import, and give remedies")
    .option(...port)
    .option(...host)
    .option(...timeout)
    .action(async (root: Root, options: DoctorOptions) => (await import("./commands/doctor.js")).doctor(root, options));
}

export async function runProgram(args: string[], defaultRoot?: string): Promise<void> {
  const program = new Command(productName)
    .version(productVersion)
    .description("Java code intelligence for coding agents")
    .exitOverride();
  declare(program, defaultRoot);
  const [name] = args;
  // For these commands, exit code 1 means that the project's code is at fault, so our own failure exits with 2.
  const failureCode = ["check", "test", "script"].includes(name!) ? 2 : 1;
  process.stdout.on("error", (error) => {
    // A reader such as `head` has closed the pipe. Only `serve` goes on without a reader.
    if (name !== "serve") process.exit(codeOf(error) === "EPIPE" ? undefined : failureCode);
  });
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) process.exit(error.exitCode && failureCode);
    const { type, message } = asFailure(error);
    const { format } = program.commands.find((each) => each.name() === name)?.opts<{ format?: Format }>() ?? {};
    if (format) (await import("./reports/annotations.js")).printFailure(format, message);
    if (name === "call" && args.includes("--json")) {
      console.log(JSON.stringify({ status: "error", error: { type, message } }));
    } else console.error(type === "internal_error" ? error : `${productName}: ${message}`);
    process.exit(failureCode);
  }
}
