import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { javacOf } from "../../dist/base/jdks.js";
import { javaFiles, scratch } from "../support/files.js";

/** `File.java:line` of each error, in order and each once. */
export async function errorLines(daemon) {
  const { items } = await daemon.json("java_diagnostics", { limit: 1000 });
  return [...new Set(items.map(({ path, range }) => `${path.replace(/.*\//, "")}:${range.start.line}`))].sort();
}

/** The same from one whole run of javac that goes on after errors. */
export async function javacLines(home, root) {
  const quick = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"];
  const goOn = ["-XDshould-stop.ifError=FLOW", "-XDshouldStopPolicyIfError=FLOW"];
  const args = [...quick, ...goOn, "-d", scratch("classes"), ...javaFiles(root)];
  const { stderr } = await promisify(execFile)(javacOf(home), args, { cwd: root }).catch((error) => error);
  return [...new Set([...stderr.matchAll(/(\w+\.java:\d+): error/g)].map(([, place]) => place))].sort();
}

export function dependency(name, rest = "") {
  const [group, artifact, version] = name.includes(":") ? name.split(":") : ["kinds", name, "1"];
  return `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version>${rest}</dependency>`;
}

export function plugin(name, body, group = "org.apache.maven.plugins") {
  const [artifact, version] = name.split(":");
  return `<plugin><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version>${body}</plugin>`;
}

export function pom(name, { properties = {}, dependencies = [], compiler = "", plugins = "", rest = "" } = {}) {
  const values = Object.entries({
    "maven.compiler.release": 17,
    "project.build.sourceEncoding": "UTF-8",
    ...properties,
  })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `<${key}>${value}</${key}>`);
  return `<project><modelVersion>4.0.0</modelVersion><groupId>kinds</groupId><artifactId>${name}</artifactId><version>1</version>
<properties>${values.join("")}</properties><dependencies>${dependencies.join("")}</dependencies>
<build><plugins>${plugin("maven-compiler-plugin:3.13.0", compiler)}${plugins}</plugins></build>${rest}</project>`;
}

export function compilerArgs(...args) {
  return `<configuration><compilerArgs>${args.map((arg) => `<arg>${arg}</arg>`).join("")}</compilerArgs></configuration>`;
}
