// JSON files that outlive a run, kept beside the checkouts.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";

export function store(corpus, ...section) {
  const folder = join(corpus, ".verdicts", ...section);
  const file = (key) => join(folder, `${key}.json`);
  return {
    get: (key) => (existsSync(file(key)) ? JSON.parse(readFileSync(file(key), "utf8")) : undefined),
    set(key, value) {
      mkdirSync(folder, { recursive: true });
      writeFileAtomic.sync(file(key), JSON.stringify(value, null, 2));
    },
  };
}
