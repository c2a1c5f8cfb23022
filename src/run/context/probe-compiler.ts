import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { Failure } from "../../base/errors.js";
import { remove } from "../../base/files.js";
import { hashOfJson } from "../../base/hash.js";
import { levelOptionsIn } from "../../build/javac-arguments.js";
import { processorKindOf } from "../../build/processors.js";
import { filesOn, type SourceSet } from "../../build/source-set.js";
import type { CompileRequest, JavacDiagnostic, Site } from "../../compile/facts.js";
import type { IncrementalCompiler } from "../../compile/incremental-compiler.js";
import { goOn } from "../../compile/invocation.js";
import { CompilerFailed } from "../../compile/resident.js";
import type { JavacServer } from "../../compile/server.js";

export interface ProbeCompileResult {
  errors: JavacDiagnostic[];
  /** By path below the class folder. */
  classes: Map<string, Buffer>;
}

/** Compiles another text for one file of a run, against that run's classes. The project's own classes and errors stay as they are. */
export class ProbeCompiler {
  private readonly request: Omit<CompileRequest, "text">;

  /** `classPath` has the set's own classes first. Like a run, it knows no modules. */
  constructor(
    private readonly compiler: Pick<IncrementalCompiler, "withJavac">,
    private readonly set: SourceSet,
    file: string,
    classPath: string[],
    folder: string,
  ) {
    // Other processors write files, and the run has those already.
    const lombok = filesOn(set.processorPath).filter((entry) => processorKindOf(entry) === "lombok");
    const ofJdk = set.options
      .join("\n")
      .matchAll(/^(--add-exports)[\n=]((?:java|jdk)\.[^=]*=)|^(--add-modules)[\n=](jdk\..*)/gm);
    const option = [
      ...levelOptionsIn(set.options),
      ...set.options.filter((each) => /^(-parameters|--enable-preview)$/.test(each)),
      ...[...ofJdk].map(([, flag, from, other, module]) =>
        flag ? `${flag}=${from}ALL-UNNAMED` : `${other}=${module}`,
      ),
      ...["-g", "-nowarn", ...(lombok.length > 0 ? [] : ["-proc:none"]), ...goOn],
    ];
    const [classes, generated] = [join(folder, "classes"), join(folder, "generated")];
    this.request = {
      ...{
        key: hashOfJson([folder, option, classPath, lombok]),
        processorKey: hashOfJson([lombok]),
        processorPath: lombok,
      },
      ...{ option, encoding: set.encoding, file: [file], classPath: classPath.filter(existsSync) },
      ...{ classes, generated, resources: [], stale: [] },
    };
  }

  /** Each offset is that of the first token on a line. */
  sites(text: string, offsets: number[]): Promise<Site[]> {
    return this.inTurn((javac) => javac.sites({ ...this.request, text, at: offsets.map(String) }));
  }

  compile(text: string): Promise<ProbeCompileResult> {
    return this.inTurn(async (javac) => {
      const answer = await javac.compile({ ...this.request, text });
      if ("rejected" in answer) throw new CompilerFailed(answer.rejected);
      const { classes } = this.request;
      const paths = readdirSync(classes, { recursive: true, encoding: "utf8" }).filter((path) =>
        path.endsWith(".class"),
      );
      return {
        errors: answer.diagnostics.filter(({ isError }) => isError),
        classes: new Map(paths.map((path) => [path.replaceAll(sep, "/"), readFileSync(join(classes, path))])),
      };
    });
  }

  private inTurn<T>(work: (javac: JavacServer) => Promise<T>): Promise<T> {
    const { classes, generated } = this.request;
    const prepared = (javac: JavacServer): Promise<T> => {
      remove(classes);
      for (const folder of [classes, generated]) mkdirSync(folder, { recursive: true });
      return work(javac);
    };
    return this.compiler.withJavac(this.set.jdk, prepared).catch((error: unknown) => {
      throw error instanceof CompilerFailed ? new Failure("run_failed", `javac failed: ${error.message}`) : error;
    });
  }
}
