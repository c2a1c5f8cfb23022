/** What the compile server is asked and what it answers. Paths are absolute. src/jvm/javac is the other side. */
export interface CompileRequest {
  /** Identifies the paths and options. While it stays the same, the server keeps the jars open. */
  key: string;
  /** Identifies the processors. While it stays the same, the server keeps their classes loaded. */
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
  /** A text to compile in place of the content of the request's one file. */
  text?: string;
}

/** A place at which code can be put so that it runs when a line does. Numbers are offsets. */
export interface Site {
  /** The lines that this site is for, each given by the offset that the request had for it. */
  asked: number[];
  /**
   * Before a statement that starts on the line or lies around it, in a lambda without a block that starts on the line
   * ("lambda") or lies around it ("inLambda"), before an operand of `&&`, `||` or `?:` that lies around it, on a method's
   * entry, in each round of a loop with a test, at the start of a body or of another block, or at a block's end.
   */
  role: "statement" | "around" | "lambda" | "inLambda" | "operand" | "entry" | "round" | "body" | "block" | "end";
  /**
   * How the code is put there: as it is ("insert"), in braces with the statement that follows ("wrap"), in a block with
   * a value that then needs a keyword ("return", "yield") or none ("effect"), as an initializer, or as the body of a new
   * method, which only the daemon asks for. The forms from "and" on lie within an expression: before the right side of
   * `&&` or `||`, after the condition of `?:` for one of its outcomes, and around a branch of `?:` or the first argument
   * of `super(…)` or `this(…)`, which is then written twice.
   */
  form:
    | ("insert" | "wrap" | "return" | "yield" | "effect" | "member" | "static" | "method" | "staticMethod")
    | ("and" | "or" | "ifTrue" | "ifFalse" | "repeat");
  /** "super" or "this", if it lies after that call since nothing may stand before it. */
  after?: string;
  start: number;
  end?: number;
  /** The offset by which the sites of one line are ordered. */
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

/** Digests of the parts of a class that other files can depend on. */
export interface ClassApi {
  /** The binary name, or "module-info". */
  name: string;
  /** A digest of what matters to all code that uses the class. */
  shape: string;
  /** By member name, a digest of what matters to code that names the member. */
  members: Record<string, string>;
  /** The direct supertypes outside the JDK, by binary name. */
  supertypes: string[];
  isAbstract: boolean;
}

export interface UnitFacts {
  path: string;
  classes: ClassApi[];
  classFiles: string[];
  /** Its API holds an unresolved type, so its class files tell less than its source. */
  isUnsound: boolean;
  /**
   * These three are lists of words, each with a space on both sides: the classes that the file uses, those that it
   * extends, and the names that occur in it.
   */
  uses: string;
  supertypes: string;
  names: string;
  annotations: string[];
}

export interface Compiled {
  units: UnitFacts[];
  diagnostics: JavacDiagnostic[];
  /** True after an error. The class files are then stubs without code. */
  isStubbed: boolean;
  /** The files that processors wrote. */
  generated: string[];
  /** The annotations that processors ask for, as patterns. */
  claims: string[];
}

/** A type, or a member of it. */
export interface MemberFacts {
  /** The binary name. */
  type: string;
  /** Absent for the type itself, and "<init>" for a constructor. */
  name?: string;
  /** Erased, by binary name. Absent for a type and a field. */
  parameters?: string[];
}

export type UseFactKind = "use" | "import" | "override" | "deprecated" | "forRemoval";

export interface UseFacts {
  /** `jar` is a URI, which the JDK's and the project's members lack. `erasure` has the parameters in the class file. */
  members: (MemberFacts & { jar?: string; erasure?: string[] })[];
  /** By path. `from` and `to` are the offsets of the statement or the header around the use. */
  uses: Record<string, [member: number, kind: UseFactKind, at: number, from: number, to: number][]>;
}

export type CompileAnswer = Compiled | { unparsed: string[]; diagnostics: JavacDiagnostic[] } | { rejected: string };

/** An entry of a class path as a Java module. It has no name if it cannot be one. */
export interface JavaModule {
  name?: string;
  /** Its name comes from a descriptor or a manifest, not from the name of the jar. */
  isDeclared?: boolean;
  requires?: string[];
}
