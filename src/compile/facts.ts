/** What the compile server is asked and what it answers. Paths are absolute. src/jvm/javac is the other side. */
export interface CompileRequest {
  /** Stands for the paths and options. While it is the same, the jars stay open. */
  key: string;
  /** Likewise for the processors' classes. */
  processorKey: string;
  option: string[];
  encoding: string;
  file: string[];
  classPath: string[];
  processorPath: string[];
  /** Where processors find the files that they read. */
  resources: string[];
  classes: string;
  generated: string;
  /** Earlier output to delete, once the files have parsed. */
  stale: string[];
  /** Go on with what the parser could make of files with syntax errors. */
  despiteSyntax?: "yes";
  /** In place of the content of its one file. */
  text?: string;
}

/** A place at which code can be put so that it runs when a line does. Numbers are offsets. */
export interface Site {
  /** The lines that it serves, by the offsets that were asked for. */
  asked: number[];
  /**
   * Before a statement that starts on the line or lies around it, in a lambda without a block, on a method's entry, in
   * each round of a loop with a test, at the start of a body or of another block, or at a block's end.
   */
  role: "statement" | "around" | "lambda" | "entry" | "round" | "body" | "block" | "end";
  /** How: as it is, in braces with what follows, before a value that needs a keyword or none, or as an initializer. */
  form: "insert" | "wrap" | "return" | "yield" | "effect" | "member" | "static";
  start: number;
  end?: number;
  /** What orders the sites of a line. */
  anchor: number;
  /** A loop's condition, unless it is always true. */
  test?: { start: number; end: number };
  /** The binary name of the class around it. */
  type: string;
  /** The variables in scope, with their types. These include the one that its statement `declares`. */
  locals: Record<string, string>;
  declares?: string;
  fields: string[];
}

export interface JavacDiagnostic {
  /** Absent for one about the options. */
  path?: string;
  isError: boolean;
  /** Such as compiler.err.cant.resolve. */
  code: string;
  message: string;
  /** The name or package that could not be resolved. */
  subject?: string;
  /** Offsets in the text, or -1. The start is where javac puts its caret. */
  start: number;
  end: number;
}

/** Digests of what other files can tell of a class. */
export interface ClassApi {
  /** The binary name, or "module-info". */
  name: string;
  /** What matters to all code that meets the class. */
  shape: string;
  /** By name: what matters to code that names the member. */
  members: Record<string, string>;
  /** The direct ones outside the JDK, by binary name. */
  supertypes: string[];
  isAbstract: boolean;
}

export interface UnitFacts {
  path: string;
  classes: ClassApi[];
  classFiles: string[];
  /** Its API holds an unresolved type, so its class files tell less than its source. */
  isUnsound: boolean;
  /** These three are words with a space on both sides: the classes that it meets, those that it extends, and its names. */
  uses: string;
  supertypes: string;
  names: string;
  annotations: string[];
}

export interface Compiled {
  units: UnitFacts[];
  diagnostics: JavacDiagnostic[];
  /** After an error the class files have no code. */
  isStubbed: boolean;
  /** The files that processors wrote. */
  generated: string[];
  /** The annotations that processors ask for, as patterns. */
  claims: string[];
}

export type CompileAnswer = Compiled | { unparsed: string[]; diagnostics: JavacDiagnostic[] } | { rejected: string };

/** An entry of a class path as a Java module. It has no name if it cannot be one. */
export interface JavaModule {
  name?: string;
  /** Its name comes from a descriptor or a manifest, not from the name of the jar. */
  isDeclared?: boolean;
  requires?: string[];
}
