import { join } from "node:path";
import { rootKey } from "../base/folders.js";
import type { Problem } from "./problem.js";
import type { Unit } from "./units.js";

/** What is known of a source set's last compile. It is stored as it is, so it holds only plain data. */
export interface SetState {
  /** A digest of all but the sources. When it changes, everything is compiled again. */
  key: string;
  /** Digests of its sources with its resources, and of the resources alone. */
  sources: string;
  resources: string;
  units: Map<string, Unit>;
  /** The problems that belong to no file. */
  problems: Problem[];
  /** The annotations that its processors ask for. */
  claims: string[];
  /** The files that its processors wrote. */
  generated: string[];
  /** Changes with its class files. */
  stamp: string;
  /** Changes with its API. */
  apiStamp: string;
}

export function emptyState(key: string): SetState {
  return {
    key,
    sources: "",
    resources: "",
    units: new Map(),
    problems: [],
    claims: [],
    generated: [],
    stamp: "",
    apiStamp: "",
  };
}

/** Where javac writes for a source set. */
export function foldersOf(base: string, id: string): { folder: string; classes: string; generated: string } {
  const folder = join(base, "sets", rootKey(id.replace(/[\\/]/g, "_")));
  return { folder, classes: join(folder, "classes"), generated: join(folder, "generated") };
}

export function hasErrors({ units, problems }: SetState): boolean {
  return [...units.values()].some((unit) => unit.hasErrors) || problems.some(isJavacError);
}

export function isJavacError({ severity, code }: Problem): boolean {
  return severity === "error" && !code.startsWith("compiler.warn");
}
