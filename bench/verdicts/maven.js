// Builds a copy with Maven. Output that an edit can reach is deleted first, so no stale class can pass for a new one.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, statSync, existsSync, utimesSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { run } from "./command.js";
import { applyEdit, isTest } from "./edits.js";
import { builtModules, reachedModules } from "./reactor.js";

const quickStart =
  "-XX:+IgnoreUnrecognizedVMOptions -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xmn256m -Xshare:auto -Xlog:disable";
const localRepository = join(homedir(), ".m2/repository");
const testOutput = [
  "test-classes",
  "generated-test-sources/test-annotations",
  "maven-status/maven-compiler-plugin/testCompile",
];

const remove = (path) => rmSync(path, { recursive: true, force: true });

export function maven({ goals, args, env, released }, root) {
  // The clean build leaves an archive of loaded classes, which shortens the start of the others.
  const archive = join(root, "../maven.jsa");
  const mvn = (...more) => {
    const sharing = `-XX:${existsSync(archive) ? "SharedArchiveFile" : "ArchiveClassesAtExit"}=${archive}`;
    const MAVEN_OPTS = `${quickStart} ${sharing} ${env.MAVEN_OPTS ?? ""}`;
    return run("mvn", ["-B", "-ntp", ...more, ...goals], { cwd: root, env: { ...env, MAVEN_OPTS } });
  };
  const unselected = args.filter((arg, index) => arg !== "-pl" && args[index - 1] !== "-pl");
  const upstream = released
    ? [`-Dmaven.repo.local=${join(root, "../repository")}`, `-Dmaven.repo.local.tail=${localRepository}`]
    : ["-o", "-am"];
  const target = (folder) => join(root, folder, "target");
  const saved = (folder) => join(root, "../saved", folder, "target");
  let modules;

  return {
    async clean() {
      const result = await mvn(...args);
      modules = builtModules(root);
      for (const { folder } of modules) {
        mkdirSync(join(saved(folder), ".."), { recursive: true });
        execFileSync("cp", ["-pR", target(folder), saved(folder)]);
      }
      return result;
    },

    async edited(edit) {
      const reached = reachedModules(modules, edit.path);
      const folders = reached.length > 0 ? reached : modules.map(({ folder }) => folder);
      for (const folder of folders) {
        const stale = folder === reached[0] && isTest(edit.path) ? testOutput : [""];
        for (const part of stale) remove(join(target(folder), part));
      }
      const file = join(root, edit.path);
      const before = existsSync(file) && statSync(file);
      const revert = applyEdit(root, edit);
      try {
        return await mvn(...(reached.length > 0 ? [...unselected, "-pl", reached.join(","), ...upstream] : args));
      } finally {
        revert();
        if (before) utimesSync(file, before.atimeMs / 1000, before.mtimeMs / 1000);
        for (const folder of folders) {
          remove(target(folder));
          execFileSync("cp", ["-pR", saved(folder), target(folder)]);
        }
      }
    },

    async close() {},

    /** The closing summary repeats the compiler's messages with its warnings marked as errors, so it is left out. */
    errors: (output) =>
      output
        .slice(Math.max(0, output.indexOf("COMPILATION ERROR")))
        .split("BUILD FAILURE")[0]
        .matchAll(/^\[ERROR\] (.+?\.java):\[(\d+)[,\]](?!\d*\]? warning:)/gm),

    failedStep: (output) => /Failed to execute goal (\S+(?: \(\S+\))?(?: on project [\w.-]+)?)/.exec(output)?.[1],
  };
}
