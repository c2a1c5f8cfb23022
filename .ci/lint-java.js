// Compiles our own Java sources with every warning as an error, and runs Checkstyle on them.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bundleProgram } from "../dist/jdtls/bundle.js";
import { sourcesOf } from "../dist/base/java-programs.js";
import { languagesProgram } from "../dist/compile/other-compilers.js";
import { serverProgram } from "../dist/compile/server.js";
import { chooseJdks, javacOf } from "../dist/base/jdks.js";
import { asmJars } from "../dist/jdtls/install.js";
import { runProgram, serverSideProgram } from "../dist/run/jvm/programs.js";
import { installedMaven } from "../dist/build/invocation/maven-launchers.js";
import { extensionProgram } from "../dist/build/maven/command.js";
import { recorderProgram } from "../dist/build/reads.js";

const { server, installed } = chooseJdks({});
const output = mkdtempSync(join(tmpdir(), "lint-java-"));
process.on("exit", () => rmSync(output, { recursive: true, force: true }));

function compile(jdk, options, sources) {
  const strict = ["-J-XX:TieredStopAtLevel=1", "-proc:none", "-Xlint:all", "-Werror"];
  execFileSync(javacOf(jdk.home), [...strict, ...options, "-d", output, ...sources], { stdio: "inherit" });
}

// The compile server must fit every JDK that a project may use.
for (const program of installed.map(serverProgram)) compile(program.jdk, program.options, sourcesOf(program));
const extension = extensionProgram(installedMaven(), server);
// These two concern Maven's jars and the age of Java 8, not our source.
compile(server, [...extension.options, "-Xlint:-path,-options"], sourcesOf(extension));
const bundle = await bundleProgram({ settings: {}, folders: { cache: output } }, server);
compile(server, [...bundle.options, "-Xlint:-path,-classfile"], sourcesOf(bundle));
// What runs beside the project's code is compiled against the newest frameworks, and must keep to Java 8.
const jars = join(output, "class-path");
const pom = join(import.meta.dirname, "checkstyle-pom.xml");
execFileSync("mvn", ["-B", "-q", "-f", pom, "dependency:build-classpath", `-Dmdep.outputFile=${jars}`], {
  stdio: "inherit",
});
const libraries = [
  output,
  readFileSync(jars, "utf8"),
  ...(await asmJars({ settings: {}, folders: { cache: output } })),
];
for (const name of ["runner", "bytecode", "writes", "platform", "junit4", "testng", "coverage"]) {
  const program = runProgram(name, server, libraries);
  compile(server, [...program.options, "-Xlint:-path,-options,-classfile"], sourcesOf(program));
}
const languages = languagesProgram(server, libraries);
compile(server, [...languages.options, "-Xlint:-path,-options,-classfile"], sourcesOf(languages));
const recorder = recorderProgram(server, libraries);
compile(server, [...recorder.options, "-Xlint:-path,-options,-classfile"], sourcesOf(recorder));
for (const name of ["debugger", "recording", "mutation", "apis", "linkage"]) {
  const program = serverSideProgram(name, server, libraries);
  compile(server, [...program.options, "-Xlint:-path,-classfile"], sourcesOf(program));
}
compile(server, [], [join(import.meta.dirname, "../test/support/JavacUses.java")]);
execFileSync("mvn", ["-B", "-q", "-f", pom, "checkstyle:check"], {
  stdio: "inherit",
});
