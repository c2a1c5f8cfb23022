import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** A program of the JDK in JAVA_HOME, or else on the PATH. */
export function tool(name) {
  return process.env.JAVA_HOME ? join(process.env.JAVA_HOME, "bin", name) : name;
}

export function maven(root, args) {
  execFileSync("mvn", ["-q", "-B", ...args], { cwd: root, stdio: ["ignore", process.stderr, process.stderr] });
}

/** A probe writes a line of cells for each fact. This gives the cells of the facts of one kind. */
export function rowsOf(text) {
  const rows = text.split(/\r?\n/).map((line) => line.split("\t"));
  return (kind) => rows.filter(([first]) => first === kind).map((cells) => cells.slice(1));
}

export async function allItems(daemon, name, args = {}) {
  const answer = await daemon.json(name, { ...args, limit: 1000 });
  for (let offset = answer.nextOffset; offset !== null;) {
    const next = await daemon.json(name, { ...args, limit: 1000, offset });
    answer.items.push(...next.items);
    offset = next.nextOffset;
  }
  return answer;
}

export class Tally {
  counts = { routes: 0, requests: 0, beans: 0, injections: 0 };
  wrong = [];
  missing = [];
  /** Missing from an answer that says that it may be short. A reader has to see whether the warning names the cause. */
  announced = [];

  check(kind, isRight, message) {
    if (isRight) this.counts[kind]++;
    else this.wrong.push(`${kind}: ${message}`);
  }

  /** Each of the framework's items must be among ours, and each of ours without a condition among the framework's. */
  lists(kind, theirs, { items, warnings = [] }, keyOf, isSure) {
    const ours = new Set(items.map(keyOf));
    const said = warnings.filter((each) => each.includes("may be short"));
    for (const key of theirs) {
      if (ours.has(key)) this.counts[kind]++;
      else if (said.length > 0) this.announced.push(`${kind}: ${key} (${said.join(" ")})`);
      else this.missing.push(`${kind}: ${key}`);
    }
    for (const item of items) if (isSure(item) && !theirs.has(keyOf(item))) this.wrong.push(`${kind}: ${keyOf(item)}`);
  }
}
