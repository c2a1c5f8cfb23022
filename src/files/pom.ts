import { LRUCache } from "lru-cache";
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { remembered } from "../base/collections.js";
import { elementsAt, textsAt, xmlRoot } from "../base/xml.js";
import { statOrNothing } from "./stamp.js";

/** The little that must be known of a pom before Maven has read it. Paths are relative to the root. */
export interface Pom {
  file: string;
  folder: string;
  artifactId?: string;
  parent?: { artifactId?: string; file: string };
  /** The poms of its modules. */
  modules: string[];
  /** Artifact ids, of imported BOMs too. */
  dependencies: string[];
  isMalformed?: true;
}

const parsed = new LRUCache<string, Pom>({ max: 2000 });

export function readPom(root: string, file: string): Pom | undefined {
  if (!statOrNothing(join(root, file))?.isFile()) return undefined;
  const text = readFileSync(join(root, file), "utf8");
  return remembered(parsed, `${file}\0${text}`, () => parsePom(file, text));
}

function parsePom(file: string, text: string): Pom {
  const folder = posix.dirname(file);
  const pomAt = (given: string): string =>
    posix.join(folder, given.replaceAll("\\", "/"), given.endsWith(".xml") ? "" : "pom.xml");
  try {
    const project = xmlRoot(text);
    const [parent] = elementsAt(project, "parent");
    const parentPath = parent && (textsAt(parent, "relativePath")[0] ?? "..");
    const managed = elementsAt(project, "dependencyManagement", "dependencies", "dependency");
    const boms = managed.filter((dependency) => textsAt(dependency, "scope")[0] === "import");
    return {
      file,
      folder,
      artifactId: textsAt(project, "artifactId")[0],
      parent: parentPath ? { artifactId: textsAt(parent, "artifactId")[0], file: pomAt(parentPath) } : undefined,
      modules: [project, ...elementsAt(project, "profiles", "profile")]
        .flatMap((part) => [...textsAt(part, "modules", "module"), ...textsAt(part, "subprojects", "subproject")])
        .map(pomAt),
      dependencies: [...elementsAt(project, "dependencies", "dependency"), ...boms].flatMap((dependency) =>
        textsAt(dependency, "artifactId"),
      ),
    };
  } catch {
    return { file, folder, modules: [], dependencies: [], isMalformed: true };
  }
}

/** A pom with its modules, and theirs. */
export function reactorOf(root: string, file: string, found = new Map<string, Pom>()): Pom[] {
  const pom = found.has(file) ? undefined : readPom(root, file);
  if (pom) found.set(file, pom);
  for (const module of pom?.modules ?? []) reactorOf(root, module, found);
  return [...found.values()];
}

/** The parents that Maven finds by their relative path, nearest first. */
export function parentsOf(root: string, pom: Pom): Pom[] {
  const chain = [pom];
  for (let wanted = pom.parent; wanted; wanted = chain.at(-1)!.parent) {
    const parent = readPom(root, wanted.file);
    const isRight = parent && (parent.isMalformed ?? (wanted.artifactId ?? parent.artifactId) === parent.artifactId);
    if (!isRight || chain.some(({ file }) => file === parent.file)) break;
    chain.push(parent);
  }
  return chain.slice(1);
}
