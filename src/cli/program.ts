import { Command } from "commander";
import { asFailure } from "../base/errors.js";
import { productName, productVersion } from "../base/package.js";
import type { ServeOptions } from "./serve.js";

/** Each command is loaded when it runs, so that none pays for the imports of another. */
export async function runProgram(args: string[], defaultRoot?: string): Promise<void> {
  const program = new Command(productName)
    .version(productVersion)
    .description("Java code intelligence for coding agents");
  program
    .command("serve [root]")
    .description("run the daemon in the foreground")
    .option("--port <n>", "0 picks a free one (default 8092)")
    .option("--host <host>", "the address to listen on (default 127.0.0.1)")
    .option("--config <file>", "a JSON file of settings")
    .option("--read-only", "allow previews, and no writes")
    .action(async (root: string | undefined, options: ServeOptions) => {
      await (await import("./serve.js")).serve(root, options, defaultRoot);
    });
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    const failure = asFailure(error);
    console.error(failure.type === "internal_error" ? error : `${productName}: ${failure.message}`);
    process.exit(1);
  }
}
