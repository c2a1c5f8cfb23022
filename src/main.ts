#!/usr/bin/env node
import module from "node:module";

// From version 22 on, Node can keep the compiled code of our modules for the next start.
(module as { enableCompileCache?: () => unknown }).enableCompileCache?.();

const args = process.argv.slice(2);

// An agent runs this hook after each of its tools, so it does without the time that the parser of commands takes to load.
if (/^hook (claude|codex|opencode)$/.test(args.join(" ")) && args.length === 2)
  await (await import("./cli/hook/hook.js")).hook(args[1]!, {});
else await (await import("./cli/program.js")).runProgram(args);
