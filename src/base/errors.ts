export type ErrorType =
  | "invalid_arguments"
  | "invalid_config"
  | "file_not_found"
  | "file_not_covered"
  | "path_outside_workspace"
  | "symbol_not_found"
  | "ambiguous_symbol"
  | "initializing"
  | "project_startup_failed"
  | "language_server_failed"
  | "already_running"
  | "limit_exceeded"
  | "busy"
  | "timeout"
  | "cancelled"
  | "io_error"
  | "read_only"
  | "refused"
  | "would_break_build"
  | "conflict"
  | "does_not_compile"
  | "no_tests"
  | "run_failed"
  | "extension_failed"
  | "internal_error";

/** An expected failure, with a message written for the caller. Anything else that is thrown is a bug. */
export class Failure extends Error {
  constructor(
    readonly type: ErrorType,
    message: string,
    /** Extra fields of the JSON error, such as `candidates`. The message must make sense without them. */
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === "string" ? code : undefined;
}

export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof RangeError && /call stack/.test(error.message))
    return new Failure("limit_exceeded", "The code or the arguments are nested too deeply to be analysed.");
  const isSystemError = error instanceof Error && "syscall" in error;
  return new Failure(isSystemError ? "io_error" : "internal_error", messageOf(error));
}
