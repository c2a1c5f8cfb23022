import { mkdirSync } from "node:fs";
import type { RuntimeBuild } from "../build/runtime.js";
import type { SourceSet } from "../build/source-set.js";
import type { Mirror } from "../files/mirror.js";
import type { Assignment } from "./assignments.js";
import type { OtherCompilers } from "./other-compilers.js";
import type { JavacServer } from "./server.js";
import { foldersOf, type SetState } from "./set-state.js";
import type { SourceSnapshot } from "./snapshot.js";

/** What the compile of any source set may draw on. */
export interface CompileContext {
  folder: string;
  mirror: Mirror;
  snapshot: SourceSnapshot;
  assignments: Map<string, Assignment>;
  states: Map<string, SetState>;
  /** A text for a library that changes when the library does. */
  stampOf: (file: string) => string;
  serverFor: (set: SourceSet) => Promise<JavacServer>;
  otherCompilers: OtherCompilers;
  /** The project's Maven and Gradle builds. */
  builds: RuntimeBuild[];
}

export function classesOf(context: CompileContext, id: string): string {
  const { classes } = foldersOf(context.folder, id);
  mkdirSync(classes, { recursive: true });
  return classes;
}
