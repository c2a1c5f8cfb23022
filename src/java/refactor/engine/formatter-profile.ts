import { posix } from "node:path";
import { compareText } from "../../../base/collections.js";
import { Failure, messageOf } from "../../../base/errors.js";
import { elementsAt, xmlRoot } from "../../../base/xml.js";
import type { Draft } from "../../../session/draft.js";
import { buildFile } from "../../uses/mentions.js";

export const settingPrefix = "org.eclipse.jdt.core.formatter.";

export interface FormatterProfile {
  path: string;
  settings: Record<string, string>;
  isNamedByBuild?: boolean;
}

function formatterSettings(pairs: (string | undefined)[][]): Record<string, string> | undefined {
  const own = pairs.filter(([key, value]) => key?.startsWith(settingPrefix) && value !== undefined);
  return own.length > 0 ? (Object.fromEntries(own) as Record<string, string>) : undefined;
}

/** The first profile of a file that Eclipse exported. */
function exportedIn(xml: string): Record<string, string> | undefined {
  if (!xml.includes("CodeFormatterProfile")) return undefined;
  const [profile] = elementsAt(xmlRoot(xml), "profile");
  const settings = profile ? elementsAt(profile, "setting") : [];
  return formatterSettings(settings.map(({ attributes }) => [attributes.id, attributes.value]));
}

function exportedAt(draft: Draft, path: string): Record<string, string> | undefined {
  try {
    return draft.perFile(path, exportedIn);
  } catch (error) {
    throw new Failure(
      "refused",
      `The formatter profile ${path} is not well-formed: ${messageOf(error).split("\n", 1)[0]}`,
    );
  }
}

function exportedProfiles(draft: Draft): FormatterProfile[] {
  const paths = [...draft.files.keys()].sort(compareText);
  return paths.flatMap((path) => {
    const settings = path.endsWith(".xml") && !path.includes("src/test/") && exportedAt(draft, path);
    if (!settings) return [];
    const isNamedByBuild = paths.some(
      (each) => buildFile.test(each) && draft.text(each).includes(posix.basename(path)),
    );
    return { path, settings, isNamedByBuild };
  });
}

function projectSettings(draft: Draft, folder: string): FormatterProfile | undefined {
  const path = posix.join(folder, ".settings/org.eclipse.jdt.core.prefs");
  const lines = draft.bytes(path)?.toString("latin1").split(/\r?\n/) ?? [];
  const settings = formatterSettings(lines.map((line) => line.replaceAll("\\", "").split(/\s*=\s*/)));
  if (settings) return { path, settings };
  return folder === "." ? undefined : projectSettings(draft, posix.dirname(folder));
}

/** A profile that the build names goes first, then Eclipse's project settings, then any exported profile. */
export function profileOf(draft: Draft, source: string): FormatterProfile | undefined {
  const sharedFolders = ({ path }: FormatterProfile): number =>
    path.split("/").findIndex((name, index) => name !== source.split("/")[index]);
  const exported = draft
    .remember("formatter profiles", () => exportedProfiles(draft))
    .toSorted((a, b) => sharedFolders(b) - sharedFolders(a));
  return exported.find((each) => each.isNamedByBuild) ?? projectSettings(draft, posix.dirname(source)) ?? exported[0];
}
