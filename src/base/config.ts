import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Failure, messageOf } from "./errors.js";
import { foldersOf, type Folders } from "./folders.js";
import { nearNames } from "./near-names.js";
import { defaultSettings, pathSettings, programSettings, settingsSchema, type Settings } from "./settings.js";

export interface Config {
  /** The real path of the project. */
  root: string;
  folders: Folders;
  settings: Settings & typeof defaultSettings;
}

export interface ConfigSources {
  /** Settings given as flags, not yet validated. */
  flags?: Partial<Record<keyof Settings, unknown>>;
  file?: string;
  env?: NodeJS.ProcessEnv;
  /** The root when no source names one. */
  defaultRoot?: string;
}

const settingNames = Object.keys(settingsSchema.shape);

/** Flag beats environment beats file. */
export function loadConfig({ flags = {}, file, env = process.env, defaultRoot = "." }: ConfigSources = {}): Config {
  const fromEnv = Object.fromEntries(settingNames.map((name) => [name, env[name] || undefined]));
  const given = { ...validate(fromEnv, "the environment", "."), ...validate(flags, "the command line", ".") };
  const path = file ?? usualFile(foldersOf(given.JAVA_LSP_MCP_HOME).config, env.JAVA_LSP_CONFIG_ENV);
  const settings = { ...defaultSettings, ...(path ? validate(readJson(path), path, dirname(path)) : {}), ...given };
  return {
    root: realRoot(settings.JAVA_LSP_WORKSPACE_ROOT ?? defaultRoot),
    folders: foldersOf(settings.JAVA_LSP_MCP_HOME),
    settings,
  };
}

/** A file chosen by name must exist; the plain one need not. */
function usualFile(folder: string, name: string | undefined): string | undefined {
  if (!name) return [join(folder, "config.json")].find(existsSync);
  if (!/^[\w.-]+$/.test(name)) {
    throw new Failure("invalid_config", "JAVA_LSP_CONFIG_ENV may hold only letters, digits, '.', '_' and '-'.");
  }
  return join(folder, `config-${name}.json`);
}

function readJson(path: string): object {
  let parsed: unknown;
  try {
    parsed = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    // JSON.parse quotes the text around a fault, which could be the token.
    const cause = messageOf(error).replace(/, (\.\.\.)?".*is not valid JSON$/s, "");
    throw new Failure("invalid_config", `Cannot read ${path} as UTF-8 JSON: ${cause}`);
  }
  if (typeof parsed !== "object" || parsed === null || Array.isArray(parsed)) {
    throw new Failure("invalid_config", `${path} must hold one JSON object of settings.`);
  }
  return parsed;
}

function validate(values: object, origin: string, baseFolder: string): Settings {
  const present = Object.entries(values).filter(([, value]) => value !== undefined && value !== null);
  const parsed = settingsSchema.safeParse(Object.fromEntries(present));
  if (!parsed.success) {
    const faults = parsed.error.issues.flatMap((issue) =>
      issue.code === "unrecognized_keys"
        ? issue.keys.map(unknownSetting)
        : `${String(issue.path[0])}: ${issue.message}`,
    );
    throw new Failure("invalid_config", `Bad setting in ${origin}: ${faults.join("; ")}.`);
  }
  const settings = parsed.data;
  const programPaths = programSettings.filter((name) => /[\\/]/.test(settings[name] ?? ""));
  for (const name of [...pathSettings, ...programPaths]) {
    const path = settings[name]?.replace(/^~(?=$|[\\/])/, homedir);
    if (path) settings[name] = resolve(baseFolder, path);
  }
  return settings;
}

function unknownSetting(key: string): string {
  const [near] = nearNames(key, settingNames);
  return `unknown key ${JSON.stringify(key)}${near ? ` (did you mean ${near}?)` : ""}`;
}

function realRoot(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Failure("invalid_config", `The root (JAVA_LSP_WORKSPACE_ROOT) ${resolve(path)} is not a folder.`);
  }
  return realpathSync.native(path);
}
