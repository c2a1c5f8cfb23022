import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withScratch } from "../base/files.js";
import { git } from "./git.js";

/** Git ignores all white space or none. This keeps what lies between words from it, since a string may hold that. */
function withMarkedSpaces(text: string): string {
  const lines = text.split(/\r\n?|\n/);
  return lines.map((line) => line.replace(/(?<=\S)\s+(?=\S)/g, ({ length }) => "\u00b7".repeat(length))).join("\n");
}

/**
 * For each pair of texts, the one-based lines that are new or changed, other than in their indentation. Where lines have
 * moved or repeat, several answers are equally short. Git is asked, so that these are the lines that the user sees in a
 * diff. `folder` is for temporary files.
 */
export async function linesAddedIn(pairs: { before: string; after: string }[], folder: string): Promise<number[][]> {
  if (pairs.length === 0) return [];
  const diff = await withScratch(folder, async (scratch) => {
    for (const side of ["before", "after"] as const) {
      mkdirSync(join(scratch, side));
      pairs.forEach((pair, index) => writeFileSync(join(scratch, side, String(index)), withMarkedSpaces(pair[side])));
    }
    const plain = ["--no-ext-diff", "--no-textconv", "--no-color", "--no-renames", "--text", "--inter-hunk-context=0"];
    return git(scratch, ["diff", "--no-index", ...plain, "-w", "-U0", "before", "after"]).catch(
      (error: { code?: unknown; stdout: Buffer }) => {
        // This is how git says that there is a difference.
        if (error.code === 1) return error.stdout;
        throw error as unknown as Error;
      },
    );
  });
  const lines = pairs.map((): number[] => []);
  let own: number[] = [];
  for (const [, index, first, count = "1"] of String(diff).matchAll(/^diff .*\/(\d+)$|^@@ \S+ \+(\d+)(?:,(\d+))?/gm)) {
    if (index !== undefined) own = lines[Number(index)]!;
    else for (let offset = 0; offset < Number(count); offset++) own.push(Number(first) + offset);
  }
  return lines;
}
