/** The client of the compile server, a JVM that keeps javac warm (src/jvm/javac/CompileServer.java). facts.ts has its types. */
import { delimiter, join } from "node:path";
import { messageOf } from "../base/errors.js";
import { compiled, type Program } from "../base/java-programs.js";
import { javaOf, type Jdk } from "../base/jdks.js";
import type { CompileAnswer, CompileRequest, JavaModule, Site, UseFacts } from "./facts.js";
import { CompilerFailed, compilerJvmOptions, ResidentJvm } from "./resident.js";

/** The internal packages of javac that Lombok, Error Prone and our server use. */
const javacPackages = "api code comp file jvm main model parser processing tree util".split(" ");

function opening(flag: string): string[] {
  return javacPackages.map((name) => `${flag}=jdk.compiler/com.sun.tools.javac.${name}=ALL-UNNAMED`);
}

export function serverProgram(jdk: Jdk): Program {
  return jdk.major > 8
    ? { name: "javac", jdk, options: opening("--add-exports") }
    : { name: "javac", jdk, options: ["-cp", join(jdk.home, "lib", "tools.jar")], without: ["JavaModules.java"] };
}

/** One resident javac. It takes one request at a time. */
export class JavacServer extends ResidentJvm {
  static async start(jdk: Jdk, cacheFolder: string, cwd: string, limitSeconds: number): Promise<JavacServer> {
    const classes = await compiled(serverProgram(jdk), cacheFolder).catch((error: unknown) => {
      throw new CompilerFailed(messageOf(error));
    });
    const args = [
      ...compilerJvmOptions(jdk),
      ...(jdk.major > 8 ? opening("--add-opens") : []),
      "-cp",
      [classes, ...(jdk.major > 8 ? [] : [join(jdk.home, "lib", "tools.jar")])].join(delimiter),
      "javalspmcp.CompileServer",
    ];
    return new JavacServer({ program: javaOf(jdk.home), args, env: process.env }, cwd, limitSeconds);
  }

  compile(request: CompileRequest): Promise<CompileAnswer> {
    return this.ask("compile", request);
  }

  /** `at` has the offset of the first token on each line in question. */
  async sites(request: CompileRequest & { at: string[] }): Promise<Site[]> {
    return (await this.ask<{ sites: Site[] }>("sites", request)).sites;
  }

  uses(request: CompileRequest): Promise<UseFacts> {
    return this.ask("uses", request);
  }

  async describe(entry: string[]): Promise<JavaModule[]> {
    return (await this.ask<{ modules: JavaModule[] }>("describe", { entry })).modules;
  }

  /** Of two folders that hold the same class, the first counts. `name` goes into the manifest. */
  async pack(jar: string, folder: string[], name: string | undefined): Promise<void> {
    await this.ask("pack", { jar, folder, name });
  }

  async shrink(): Promise<void> {
    await this.ask("shrink", {});
  }
}
