import {
  flag,
  javaSettings,
  oneOf,
  path,
  paths,
  program,
  secret,
  someOf,
  text,
  wholeNumber,
  words,
} from "./setting-kinds.js";

export const toolGroups = ["find", "change", "verdict", "test", "debug", "extensions"] as const;

export type ToolGroup = (typeof toolGroups)[number];

/** Every setting, under the one name that it has in the config file and in the environment. */
export const settingKinds = {
  JAVA_LSP_WORKSPACE_ROOT: path,
  JAVA_LSP_MCP_PORT: wholeNumber(0, 65535),
  JAVA_LSP_MCP_HOST: text,
  JAVA_LSP_MCP_ALLOWED_HOSTS: words,
  JAVA_LSP_MCP_TOKEN: secret,
  JAVA_LSP_MCP_HOME: path,
  JAVA_LSP_MCP_READ_ONLY: flag,
  JAVA_LSP_MCP_FETCH_SOURCES: flag,
  JAVA_LSP_MCP_TOOLS: someOf("all", ...toolGroups),
  JAVA_LSP_MCP_EXTENSIONS: paths,
  JAVA_LSP_MCP_MEMORY_MB: wholeNumber(1, 100_000_000),
  JAVA_LSP_MCP_LOG_LEVEL: oneOf("silent", "error", "warn", "info", "debug", "trace"),
  JAVA_LSP_MCP_WAIT_SECONDS: wholeNumber(1, 3600),
  JAVA_LSP_MCP_CALL_SECONDS: wholeNumber(1, 86_400),
  JAVA_LSP_MCP_IDLE_SECONDS: wholeNumber(0, 2_000_000),
  JAVA_LSP_MCP_BUILD_SECONDS: wholeNumber(1, 86_400),
  JAVA_LSP_MCP_JAVAC_IDLE_SECONDS: wholeNumber(1, 2_000_000),
  JAVA_LSP_MCP_JDTLS_IDLE_SECONDS: wholeNumber(1, 2_000_000),
  JAVA_LSP_MCP_STORE_BINDINGS: flag,
  JAVA_LSP_MCP_DEBUG_IDLE_SECONDS: wholeNumber(1, 86_400),
  JDTLS_DATA_DIR: path,
  JDTLS_HOME: path,
  JDTLS_COMMAND: program,
  JDTLS_JAVA_HOME: path,
  JAVA_EXECUTABLE: program,
  JDTLS_JVM_ARGS: words,
  JDTLS_SETTINGS: javaSettings,
  JDTLS_HANG_SECONDS: wholeNumber(1, 3600),
};

export type Settings = { [Name in keyof typeof settingKinds]?: ReturnType<(typeof settingKinds)[Name]["read"]> };

/** The tool groups to list. Undefined means all of them. */
export type Groups = Settings["JAVA_LSP_MCP_TOOLS"];

export const settingNames = Object.keys(settingKinds) as (keyof Settings)[];

export const defaultSettings = {
  JAVA_LSP_MCP_PORT: 8092,
  JAVA_LSP_MCP_HOST: "127.0.0.1",
  JAVA_LSP_MCP_ALLOWED_HOSTS: [] as string[],
  JAVA_LSP_MCP_READ_ONLY: false as boolean,
  JAVA_LSP_MCP_FETCH_SOURCES: true as boolean,
  JAVA_LSP_MCP_EXTENSIONS: [] as string[],
  JAVA_LSP_MCP_LOG_LEVEL: "info" as NonNullable<Settings["JAVA_LSP_MCP_LOG_LEVEL"]>,
  JAVA_LSP_MCP_WAIT_SECONDS: 50,
  JAVA_LSP_MCP_CALL_SECONDS: 280,
  JAVA_LSP_MCP_IDLE_SECONDS: 1800,
  JAVA_LSP_MCP_BUILD_SECONDS: 600,
  JAVA_LSP_MCP_JAVAC_IDLE_SECONDS: 300,
  JAVA_LSP_MCP_JDTLS_IDLE_SECONDS: 300,
  JAVA_LSP_MCP_STORE_BINDINGS: true as boolean,
  JAVA_LSP_MCP_DEBUG_IDLE_SECONDS: 600,
  JDTLS_JVM_ARGS: [] as string[],
  JDTLS_SETTINGS: {} as Record<string, unknown>,
  JDTLS_HANG_SECONDS: 20,
} satisfies Settings;
