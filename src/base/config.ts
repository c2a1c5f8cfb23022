import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Failure } from "./errors.js";
import { foldersOf, type Folders } from "./folders.js";
import { isObject, readJsonFile } from "./json.js";
import { nearNames } from "./near-names.js";
import type { SettingKind } from "./setting-kinds.js";
import { defaultSettings, settingKinds, settingNames, type Settings } from "./settings.js";

/** The configuration that does not depend on a project. */
export interface UserConfig {
  folders: Folders;
  settings: Settings & typeof defaultSettings;
  /** The config file that was read. */
  file?: string;
}

export interface Config extends UserConfig {
  /** The real path of the project. */
  root: string;
}

export interface ConfigSources {
  /** Settings given as flags, not yet validated. */
  flags?: Partial<Record<keyof Settings, unknown>>;
  file?: string;
  env?: NodeJS.ProcessEnv;
  /** The root when no source names one. */
  defaultRoot?: string;
}

export function loadConfig(sources: ConfigSources = {}): Config {
  const config = loadUserConfig(sources);
  return { ...config, root: realRoot(config.settings.JAVA_LSP_WORKSPACE_ROOT ?? sources.defaultRoot ?? ".") };
}

/** A flag overrides the environment, and the environment overrides the config file. */
export function loadUserConfig({ flags = {}, file, env = process.env }: ConfigSources = {}): UserConfig {
  const fromEnv = Object.fromEntries(settingNames.map((name) => [name, env[name] || undefined]));
  const given = { ...validate(fromEnv, "the environment", "."), ...validate(flags, "the command line", ".") };
  const path = file ? resolve(file) : usualFile(foldersOf(given.JAVA_LSP_MCP_HOME).config, env.JAVA_LSP_CONFIG_ENV);
  const settings = { ...defaultSettings, ...(path ? validate(readJson(path), path, dirname(path)) : {}), ...given };
  return { folders: foldersOf(settings.JAVA_LSP_MCP_HOME), settings, file: path };
}

/** A config file that JAVA_LSP_CONFIG_ENV names must exist. The default config.json is optional. */
function usualFile(folder: string, name: string | undefined): string | undefined {
  if (!name) return [join(folder, "config.json")].find(existsSync);
  if (!/^[\w.-]+$/.test(name)) {
    throw new Failure("invalid_config", "JAVA_LSP_CONFIG_ENV may hold only letters, digits, '.', '_' and '-'.");
  }
  return join(folder, `config-${name}.json`);
}

function readJson(path: string): object {
  const parsed = readJsonFile(path, "invalid_config");
  if (!isObject(parsed)) throw new Failure("invalid_config", `${path} must hold one JSON object of settings.`);
  return parsed;
}

function validate(values: object, origin: string, baseFolder: string): Settings {
  const settings: Record<string, unknown> = {};
  const faults: string[] = [];
  for (const [name, given] of Object.entries(values)) {
    if (!Object.hasOwn(settingKinds, name)) faults.push(unknownSetting(name));
    else if (given !== undefined && given !== null) {
      const kind: SettingKind<unknown> = settingKinds[name as keyof Settings];
      const value = kind.read(given);
      // The value stays out of the message, since it could be the token.
      if (value === undefined) faults.push(`${name}: expected ${kind.expected}`);
      const placed = (each: unknown): unknown =>
        typeof each === "string" && kind.resolves && (kind.resolves === "path" || /[\\/]/.test(each))
          ? resolve(baseFolder, each.replace(/^~(?=$|[\\/])/, homedir))
          : each;
      settings[name] = Array.isArray(value) ? value.map(placed) : placed(value);
    }
  }
  if (faults.length > 0) throw new Failure("invalid_config", `Bad setting in ${origin}: ${faults.join("; ")}.`);
  return settings;
}

function unknownSetting(key: string): string {
  const [near] = nearNames(key, settingNames);
  return `unknown key ${JSON.stringify(key)}${near ? ` (did you mean ${near}?)` : ""}`;
}

function realRoot(path: string): string {
  if (!existsSync(path) || !statSync(path).isDirectory()) {
    throw new Failure("invalid_config", `The root (JAVA_LSP_WORKSPACE_ROOT) ${resolve(path)} is not a folder.`);
  }
  return realpathSync.native(path);
}
