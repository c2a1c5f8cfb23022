import { pathToFileURL } from "node:url";
import type { InitializeParams } from "vscode-languageserver-protocol";
import { isObject } from "../base/json.js";

export type JavaSettings = Record<string, unknown>;

export interface ImportOptions {
  /** The folder that holds everything jdtls may see. */
  folder: string;
  /** The .project files to import. Naming them keeps jdtls from guessing. */
  buildFiles: string[];
  /** The jars that extend it. */
  bundles: string[];
  /** These override the base settings, in order. Keys may be dotted or nested. */
  settings: JavaSettings[];
}

const baseSettings: JavaSettings = {
  // We build on demand, so that we know which state of the files the diagnostics describe.
  "java.autobuild.enabled": false,
  // We ask the build tools ourselves, and give jdtls Eclipse projects.
  "java.configuration.updateBuildConfiguration": "disabled",
  "java.import.gradle.enabled": false,
  "java.import.maven.enabled": false,
  // The mirror holds only what matters, and node_modules is also a package name.
  "java.project.resourceFilters": [],
  "java.import.exclusions": [],
  "java.symbols.includeGeneratedCode": true,
  "java.references.includeAccessors": false,
  "java.symbols.includeSourceMethodDeclarations": false,
};

/** Eclipse preferences for every project, given to jdtls as the file in `java.settings.url`. */
export const compilerPreferences: Record<string, string> = {
  // Otherwise one missing jar stops the compiler, and every file looks clean.
  "org.eclipse.jdt.core.builder.invalidClasspath": "ignore",
  "org.eclipse.jdt.core.builder.recreateModifiedClassFileInOutputFolder": "enabled",
  "org.eclipse.jdt.core.builder.resourceCopyExclusionFilter": "*",
  "org.eclipse.jdt.core.circularClasspath": "warning",
  // Eclipse rejects these by default, and javac accepts them.
  "org.eclipse.jdt.core.compiler.problem.forbiddenReference": "warning",
  "org.eclipse.jdt.core.compiler.ignoreUnnamedModuleForSplitPackage": "enabled",
  // TODO comments are not diagnostics.
  "org.eclipse.jdt.core.compiler.taskTags": "",
  "org.eclipse.jdt.core.compiler.taskPriorities": "",
  // The default drops a file's problems past the 100th.
  "org.eclipse.jdt.core.compiler.maxProblemPerUnit": "100000",
};

/** A properties file is Latin-1, and some characters have a special meaning in it. */
function escaped(text: string): string {
  return text.replace(/[^!-~]|[\\=:]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function preferencesFile(preferences: Record<string, string>): string {
  return Object.entries(preferences)
    .map(([key, value]) => `${escaped(key)}=${escaped(value)}\n`)
    .join("");
}

export function initializeParams({ folder, buildFiles, bundles, settings }: ImportOptions): InitializeParams {
  return {
    processId: process.pid,
    rootUri: pathToFileURL(folder).href,
    capabilities: {
      workspace: {
        workspaceEdit: { documentChanges: true, resourceOperations: ["create", "rename", "delete"] },
        fileOperations: { willRename: true },
      },
      textDocument: {
        hover: { contentFormat: ["markdown"] },
        rename: { prepareSupport: true },
        documentSymbol: { hierarchicalDocumentSymbolSupport: true },
        codeAction: {
          dataSupport: true,
          resolveSupport: { properties: ["edit"] },
          codeActionLiteralSupport: { codeActionKind: { valueSet: ["", "quickfix", "refactor", "source"] } },
        },
      },
    },
    initializationOptions: {
      bundles,
      extendedClientCapabilities: { classFileContentsSupport: true, executeClientCommandSupport: true },
      projectConfigurations: buildFiles.map((file) => pathToFileURL(file).href),
      settings: [baseSettings, ...settings].reduce(overlay, {}),
    },
  };
}

/** Deep merge, with dotted keys spelled out as nested objects. */
export function overlay(below: JavaSettings, above: JavaSettings): JavaSettings {
  const merged = { ...below };
  for (const [key, given] of Object.entries(above)) {
    // Keys of maps such as `sources` are paths or globs, whose dots are no separators.
    const [head = key, ...rest] = /^[\w.]+$/.test(key) ? key.split(".") : [key];
    const value = rest.length > 0 ? { [rest.join(".")]: given } : given;
    const old = merged[head];
    merged[head] = isObject(value) ? overlay(isObject(old) ? old : {}, value) : value;
  }
  return merged;
}
