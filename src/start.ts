// `npm start`: `serve`, with the sample project as the default root.
import { join } from "node:path";
import { packageFolder } from "./base/package.js";
import { runProgram } from "./cli/program.js";

// npm runs scripts in the package's folder, but a path means what it meant where it was typed.
process.chdir(process.env.INIT_CWD ?? ".");
await runProgram(["serve", ...process.argv.slice(2)], join(packageFolder, "fixtures", "sample"));
