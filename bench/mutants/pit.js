// PIT's own Maven plugin, with its default settings.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { elementsAt, textsAt, xmlRoot } from "../../dist/base/xml.js";
import { parseOutline } from "../../dist/java/syntax/parser.js";
import { pitVersion } from "../../dist/run/mutation/maker.js";
import { run } from "../verdicts/command.js";
import { checkOut } from "./projects.js";

const jupiterPlugin =
  "<dependency><groupId>org.pitest</groupId><artifactId>pitest-junit5-plugin</artifactId><version>1.2.3</version></dependency>";

function addPlugin(pom, { isJupiter }) {
  const plugin = `<plugin><groupId>org.pitest</groupId><artifactId>pitest-maven</artifactId><version>${pitVersion}</version>
    <dependencies>${isJupiter ? jupiterPlugin : ""}</dependencies></plugin>`;
  writeFileSync(pom, readFileSync(pom, "utf8").replace(/<build>[^]*?<plugins>/, `$&${plugin}`));
}

/** The names of the methods that hold none of the lines. Leaving them out only saves time. */
function otherMethods(root, lines) {
  const [all, changed] = [new Set(), new Set()];
  for (const [path, own] of Object.entries(lines)) {
    const text = readFileSync(join(root, path), "utf8");
    const lineAt = (offset) => text.slice(0, offset).split("\n").length;
    for (const { kind, name, start, end } of parseOutline(text).all) {
      if (kind !== "method") continue;
      const [first, last] = [lineAt(start), lineAt(end)];
      all.add(name);
      if (own.some((line) => first <= line && line <= last)) changed.add(name);
    }
  }
  return [...all].filter((name) => !changed.has(name));
}

/**
 * Checks a commit out in a copy, compiles it, and runs PIT on the changed classes. `ms` is the time of that one Maven
 * command. With `wholeClasses` it mutates all their methods, and an untimed compile comes first.
 */
export async function runPit(project, root, { commit, lines }, wholeClasses) {
  checkOut(root, commit);
  const folder = join(root, project.module ?? "");
  addPlugin(join(folder, "pom.xml"), project);
  const classes = Object.keys(lines).map((path) => /src\/main\/java\/(.*)\.java/.exec(path)[1].replaceAll("/", "."));
  const excluded = wholeClasses ? [] : otherMethods(root, lines);
  // Where time is not measured, the quick JIT compiler halves it.
  const env = wholeClasses
    ? project.env
    : { ...project.env, JAVA_TOOL_OPTIONS: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC" };
  const maven = (...args) =>
    run("mvn", ["-B", "-Dcheckstyle.skip", "-Dspotless.check.skip", ...args], { cwd: folder, env });
  if (wholeClasses) await maven("test-compile");
  const { output, ms } = await maven(
    "test-compile",
    "org.pitest:pitest-maven:mutationCoverage",
    `-DtargetClasses=${classes.flatMap((name) => [name, `${name}$*`])}`,
    "-DtargetTests=*",
    "-DoutputFormats=XML",
    "-DfailWhenNoMutations=false",
    // On a busy machine, its default of 4 s would count slow survivors as killed.
    ...(wholeClasses ? [] : ["-DtimeoutConstant=20000"]),
    ...(excluded.length > 0 ? [`-DexcludedMethods=${excluded}`] : []),
  );
  if (!output.includes("BUILD SUCCESS")) return { error: /\[ERROR\] .*/.exec(output)?.[0] ?? output.slice(-300) };
  const report = join(folder, "target/pit-reports/mutations.xml");
  const found = existsSync(report) ? elementsAt(xmlRoot(readFileSync(report, "utf8")), "mutation") : [];
  const mutants = found.map((mutation) => {
    const [type, line, mutator] = ["mutatedClass", "lineNumber", "mutator"].map((name) => textsAt(mutation, name)[0]);
    const path = Object.keys(lines)[classes.indexOf(type.replace(/\$.*/, ""))];
    const { status } = mutation.attributes;
    return { path, line: Number(line), mutator: mutator.replace(/.*\.|Mutator$/g, ""), status };
  });
  return { mutants, ms };
}
