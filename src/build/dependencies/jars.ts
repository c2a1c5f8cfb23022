import { LRUCache } from "lru-cache";
import { lastingStampOf, statOrNothing } from "../../files/stamp.js";

export interface JarContents {
  /** The checksum of each class, by binary name. The versioned classes of a multi-release jar are left out. */
  classes: Map<string, number>;
  /** Its other files. */
  resources: string[];
}

const listed = new LRUCache<string, JarContents>({
  maxSize: 200_000,
  sizeCalculation: ({ classes, resources }) => classes.size + resources.length + 1,
  ttl: 5 * 60_000,
  ttlAutopurge: true,
});

/** Undefined for a file that is missing or is no zip file. javac reports such a jar. */
async function open(jar: string): Promise<import("adm-zip") | undefined> {
  const { default: AdmZip } = await import("adm-zip");
  try {
    return new AdmZip(jar, { noSort: true, readEntries: true });
  } catch {
    return undefined;
  }
}

export async function contentsOf(jar: string): Promise<JarContents> {
  const key = `${lastingStampOf(statOrNothing(jar))} ${jar}`;
  const known = listed.get(key);
  if (known) return known;
  const contents: JarContents = { classes: new Map(), resources: [] };
  for (const { entryName, header, isDirectory } of (await open(jar))?.getEntries() ?? []) {
    if (!entryName.endsWith(".class")) contents.resources.push(...(isDirectory ? [] : [entryName]));
    else if (!/^META-INF\/|-info\.class$/.test(entryName))
      contents.classes.set(entryName.slice(0, -".class".length).replaceAll("/", "."), header.crc);
  }
  listed.set(key, contents);
  return contents;
}

/** The texts of those of the named entries that the zip file has. */
export async function textsIn(jar: string, isWanted: (name: string) => boolean): Promise<Map<string, string>> {
  const entries = ((await open(jar))?.getEntries() ?? []).filter(({ entryName }) => isWanted(entryName));
  return new Map(entries.map((entry) => [entry.entryName, entry.getData().toString()]));
}
