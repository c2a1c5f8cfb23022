export interface Prompt {
  name: string;
  description: string;
  arguments: { name: string; description: string; required: boolean }[];
  text(args: Record<string, string | undefined>, signal: AbortSignal): string | Promise<string>;
}

const pathArgument = { name: "path", description: "A file or folder; default the whole project", required: false };

/** The path is quoted as JSON, so that the model reads it as a value whatever it holds. */
function narrowedTo(argument: string, path: string | undefined): string {
  return path ? ` with ${argument}=${JSON.stringify(path)}` : "";
}

export const prompts: Prompt[] = [
  {
    name: "fix_compile_errors",
    description: "Get the project compiling again",
    arguments: [pathArgument],
    text: ({ path }) => `Fix the Java compile errors.
1. Call java_diagnostics${narrowedTo("file", path)}. If it starts with a warning about the import, fix that first.
2. Errors that are listed together have one cause. Read it with java_source, and decide whether the declaration or its callers are wrong. java_references also lists the calls that no longer compile.
3. Use java_organize_imports for missing imports and java_code_action for quick fixes; edit the rest. Do not silence an error by deleting code that is still needed.
4. Call java_diagnostics again until it reports none, then call java_test (without it, run the command that java_affected_tests gives).`,
  },
  {
    name: "remove_dead_code",
    description: "Delete what nothing uses, safely",
    arguments: [pathArgument],
    text: ({ path }) => `Remove the dead Java code.
1. Call java_unused${narrowedTo("path", path)}, and follow its cursor if it gives one.
2. Delete each item marked "certain" with java_safe_delete and apply=true. Keep the changeId; java_undo reverts it.
3. Leave what is "used only by tests" or "cannot tell". List those for me, with their reasons; verdict=cannot_tell gives the latter.
4. Deleting can orphan more code, so repeat until nothing is certain.
5. Check java_diagnostics with onlyNew=true, and call java_test (without it, run the command that java_affected_tests gives).`,
  },
];
