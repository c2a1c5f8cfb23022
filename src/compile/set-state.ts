import { join } from "node:path";
import { rootKey } from "../base/folders.js";
import type { Problem } from "./problem.js";
import type { ApiChange, Unit } from "./units.js";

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
  /** Set on a state that was made with other jars. With these changes, it holds for the next key (jar-changes.ts). */
  jarChanges?: ApiChange[] | undefined;
  /** Only for a set of another language. */
  other?: OtherState;
}

export interface OtherState {
  /** The content hash of each file that its compiler wrote, by its path in the class folder. */
  outputs: Record<string, string>;
  /** A digest of all that a compiler of another language can depend on in its classes, such as inline functions. */
  abi: string;
  /** For a step that runs before javac: a digest of the Java sources that it holds for, and the stamp of their API. */
  javaSources: string;
  javaApi: string;
  /** Some of the Java classes that it was compiled against were stubs. */
  sawStubs: boolean;
  /** The options under which a direct call of Kotlin's compiler has passed, or has failed where the build's step did too. */
  provenWith?: string | undefined;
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

/** Whether the classes of a set of another language are those of its present sources. */
export function isCurrent(state: SetState | undefined): boolean {
  return state !== undefined && [...state.units.values()].every(({ isStub }) => !isStub);
}

/** Why a source set has no classes. */
export interface Gap {
  reason: string;
  /** The user's build stops there too, so Eclipse's compiler need not check the set in javac's place. */
  stopsBuild: boolean;
  /** The set is of another language. */
  isOther?: boolean;
}
