import { groupBy } from "../../../base/collections.js";
import { isJava } from "../../../workspace/mirror/exclusions.js";
import type { Target } from "../../symbols/locate.js";
import { outlineOf } from "../../symbols/source.js";
import { occurrences } from "../engine/names.js";
import type { Rewrite } from "../engine/rewrite.js";
import { errorsOf } from "../engine/trial.js";

/** In a chain of calls the compiler reports only the first that is missing, so each round may show more. */
const rounds = 10;

/** The methods that Lombok may derive from a field, each with its name after the field's rename. */
export function accessorRenames({ declared }: Target, newName: string): Map<string, string> {
  if (declared?.declaration.kind !== "field") return new Map();
  const { name, type, annotations, parent } = declared.declaration;
  const isLombok = (dotted: string): boolean => dotted.startsWith("lombok.");
  const imports = outlineOf(declared.document).imports.map((line) => line.name);
  if (![...imports, ...annotations, ...(parent?.annotations ?? [])].some(isLombok)) return new Map();
  const stem = (field: string): string => {
    const bare = type === "boolean" ? field.replace(/^is(?=\p{Lu})/u, "") : field;
    return bare.replace(/^./u, (first) => first.toUpperCase());
  };
  const prefixes = [type === "boolean" ? "is" : "get", "set", "with", "clear"];
  // Builders and fluent accessors use the bare name.
  return new Map([[name, newName], ...prefixes.map((word) => [word + stem(name), word + stem(newName)] as const)]);
}

/** Generated methods have no source for jdtls to rename. Their calls are the ones that the rename breaks. */
export async function renameAccessorCalls(rewrite: Rewrite, renames: ReadonlyMap<string, string>): Promise<void> {
  if (renames.size === 0) return;
  const { draft } = rewrite;
  const known = new Set(
    (await errorsOf(draft)).map(({ path, range, message }) => `${path} ${range.start.line} ${message}`),
  );
  for (let round = 0, edited = true; edited && round < rounds; round++) {
    await rewrite.stage();
    const broken = (await errorsOf(draft)).filter(
      ({ path, range, message }) => isJava(path) && !known.has(`${path} ${range.start.line} ${message}`),
    );
    edited = false;
    for (const [path, errors] of groupBy(broken, (error) => error.path)) {
      const document = draft.document(path);
      if (document.generated) continue;
      const edits = errors.flatMap(({ range, message }) => {
        const name =
          /(?:^The method|does not define) ([^\s(]+)\(.*(?:is undefined|applicable here|must override)/s.exec(
            message,
          )?.[1];
        const text = renames.get(name ?? "");
        const [from, to] = [document.offsetAt(range.start), document.offsetAt(range.end)];
        const call = text && occurrences(document, name!).findLast(({ start, end }) => from <= start && end <= to);
        return call ? { start: call.start, end: call.end, text } : [];
      });
      rewrite.edit(path, edits);
      edited ||= edits.length > 0;
    }
  }
}
