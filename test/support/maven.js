import { readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { programsOnPath } from "../../dist/base/processes.js";
import { isWindows } from "./platform.js";

export const maven = programsOnPath("mvn")[0];

/** The arguments of `execFile` that run Maven itself. */
export function mavenCommand(args, options) {
  if (!isWindows) return [maven, args, options];
  // The launcher is a batch file, which Wine's shell cannot run to its end.
  const home = join(realpathSync(maven), "../..");
  const boot = readdirSync(join(home, "boot")).find((name) => name.endsWith(".jar"));
  const start = [
    ...["-cp", join(home, "boot", boot), `-Dclassworlds.conf=${join(home, "bin/m2.conf")}`, `-Dmaven.home=${home}`],
    ...[`-Dmaven.multiModuleProjectDirectory=${options.cwd}`, "org.codehaus.plexus.classworlds.launcher.Launcher"],
  ];
  return [join((options.env ?? process.env).JAVA_HOME, "bin/java"), [...start, ...args], options];
}
