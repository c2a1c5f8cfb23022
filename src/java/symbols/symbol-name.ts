import { Failure } from "../../base/errors.js";
import { Cursor } from "../syntax/cursor.js";
import { identifierPattern, tokenize } from "../syntax/tokens.js";

/** A `symbol` argument, taken apart. */
export interface SymbolName {
  /** What stands before `#`. Without a `#` it is the whole dotted name, whose last part may be a member. */
  path: string;
  member?: string;
  /** Without type arguments. Undefined when no list was given. */
  parameters?: string[];
}

const dotted = new RegExp(`^${identifierPattern}(\\.${identifierPattern})*$`, "u");
const simple = new RegExp(`^${identifierPattern}$`, "u");

export function parseSymbolName(text: string): SymbolName {
  const refuse = (): never => {
    const forms = "com.acme.Order, Order.Line, Order#total or Order#add(Item, int)";
    throw new Failure("invalid_arguments", `Cannot read the symbol ${JSON.stringify(text)}. Write it like ${forms}.`);
  };
  const cursor = new Cursor(tokenize(text.replace("::", "#").replace(/([#.])<init>/, "$1new")));
  if (cursor.damaged) refuse();
  const name: SymbolName = { path: cursor.peek() === "#" ? "" : (cursor.type() ?? refuse()) };
  if (name.path.endsWith(".new")) Object.assign(name, { path: name.path.slice(0, -4), member: "new" });
  else if (cursor.take("#")) name.member = cursor.texts[cursor.at++] ?? "";
  if (cursor.take("(")) {
    name.parameters = [];
    while (!cursor.take(")")) {
      if (name.parameters.length > 0 && !cursor.take(",")) refuse();
      cursor.take("final");
      const type = cursor.type() ?? refuse();
      // A parameter's name may have been copied along.
      if (simple.test(cursor.peek() ?? "")) cursor.at++;
      name.parameters.push(type + cursor.dimensions());
    }
  }
  const isWellFormed = (name.path === "" || dotted.test(name.path)) && simple.test(name.member ?? "_");
  if (!isWellFormed || cursor.peek() !== undefined) refuse();
  if (name.member === "new") name.member = lastSegment(name.path);
  return name;
}

export function lastSegment(name: string): string {
  return name.slice(name.lastIndexOf(".") + 1);
}

/** All but the last segment. */
export function qualifierOf(name: string): string {
  return name.slice(0, Math.max(0, name.lastIndexOf(".")));
}

/** Whether `short` is `full`, or `full` without its first segments. */
export function abbreviates(short: string, full: string): boolean {
  return full === short || full.endsWith(`.${short}`);
}
