import { z } from "zod";

const text = z.string({ error: "expected text" }).trim().min(1, "expected text");

const number = (min: number, max: number): z.ZodType<number> => {
  const error = `expected a whole number from ${min} to ${max}`;
  return z.preprocess(
    (value) => (typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : value),
    z.int({ error }).min(min, error).max(max, error),
  );
};

const flag = z.union([z.boolean(), z.stringbool()], { error: "expected true or false" });

/** Splits at white space outside quotes. Backslashes stay, so Windows paths need no escaping. */
function splitWords(line: string): string[] {
  return (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

const words = z.union([z.array(z.string()), z.string().transform(splitWords)], {
  error: "expected text or a list of texts",
});

function jsonOrText(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

const javaSettings = z.preprocess(
  jsonOrText,
  z
    .record(z.string(), z.unknown(), { error: 'expected a JSON object, such as {"java.maxConcurrentBuilds": 2}' })
    .refine((all) => Object.keys(all).every((key) => /^java(\.|$)/.test(key)), 'every key must start with "java."'),
);

/** Every setting, under the one name that it has in the config file and in the environment. */
export const settingsSchema = z
  .strictObject({
    JAVA_LSP_WORKSPACE_ROOT: text,
    JAVA_LSP_MCP_PORT: number(0, 65535),
    JAVA_LSP_MCP_HOST: text,
    JAVA_LSP_MCP_ALLOWED_HOSTS: words,
    JAVA_LSP_MCP_TOKEN: text.regex(/^[\x21-\x7e]+$/, "expected printable ASCII without spaces"),
    JAVA_LSP_MCP_HOME: text,
    JAVA_LSP_MCP_READ_ONLY: flag,
    JAVA_LSP_MCP_LOG_LEVEL: z.enum(["silent", "error", "warn", "info", "debug", "trace"]),
    JAVA_LSP_MCP_WAIT_SECONDS: number(1, 3600),
    JAVA_LSP_MCP_CALL_SECONDS: number(1, 86_400),
    JDTLS_DATA_DIR: text,
    JDTLS_HOME: text,
    JDTLS_COMMAND: text,
    JDTLS_JAVA_HOME: text,
    JAVA_EXECUTABLE: text,
    JDTLS_JVM_ARGS: words,
    JDTLS_SETTINGS: javaSettings,
    JDTLS_HANG_SECONDS: number(1, 3600),
  })
  .partial();

export type Settings = z.infer<typeof settingsSchema>;

export const defaultSettings = {
  JAVA_LSP_MCP_PORT: 8092,
  JAVA_LSP_MCP_HOST: "127.0.0.1",
  JAVA_LSP_MCP_ALLOWED_HOSTS: [] as string[],
  JAVA_LSP_MCP_READ_ONLY: false as boolean,
  JAVA_LSP_MCP_LOG_LEVEL: "info" as NonNullable<Settings["JAVA_LSP_MCP_LOG_LEVEL"]>,
  JAVA_LSP_MCP_WAIT_SECONDS: 50,
  JAVA_LSP_MCP_CALL_SECONDS: 280,
  JDTLS_JVM_ARGS: [] as string[],
  JDTLS_SETTINGS: {} as Record<string, unknown>,
  JDTLS_HANG_SECONDS: 20,
} satisfies Settings;

export const pathSettings = [
  "JAVA_LSP_WORKSPACE_ROOT",
  "JAVA_LSP_MCP_HOME",
  "JDTLS_DATA_DIR",
  "JDTLS_HOME",
  "JDTLS_JAVA_HOME",
] as const;

/** A bare name in one of these is looked up on PATH. */
export const programSettings = ["JDTLS_COMMAND", "JAVA_EXECUTABLE"] as const;
