import { spawn } from "node:child_process";

const timeout = 30 * 60_000;

/** Runs a program to its end. `output` is both streams as they came. Throws if a signal ended it. */
export function run(program, args, { cwd, env }) {
  return new Promise((resolve, reject) => {
    const began = performance.now();
    const child = spawn(program, args, { cwd, env, timeout, stdio: ["ignore", "pipe", "pipe"] });
    const text = { stdout: "", stderr: "", output: "" };
    for (const stream of ["stdout", "stderr"]) {
      child[stream].setEncoding("utf8").on("data", (chunk) => {
        text[stream] += chunk;
        text.output += chunk;
      });
    }
    child.on("error", reject);
    child.on("close", (code, signal) => {
      if (signal) reject(new Error(`${program} ${args.join(" ")} was ended by ${signal}`));
      else resolve({ code, ...text, ms: Math.round(performance.now() - began) });
    });
  });
}
