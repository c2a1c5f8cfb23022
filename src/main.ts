#!/usr/bin/env node
const args = process.argv.slice(2);

// An agent runs this hook after each of its tools, so it does without the time that the parser of commands takes to load.
if (/^hook (claude|codex|opencode)$/.test(args.join(" ")) && args.length === 2)
  await (await import("./cli/hook/hook.js")).hook(args[1]!, {});
else await (await import("./cli/program.js")).runProgram(args);
