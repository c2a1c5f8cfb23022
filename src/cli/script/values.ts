// The values that steps save, and `${name}` for them in later steps.
import { isObject } from "../../base/json.js";

export const savedName = /^[a-z]\w*$/i;

/** `$${` stands for `${` itself. */
const reference = /\$\$\{|\$\{([a-z]\w*)\}/gi;

export function namesIn(template: unknown): string[] {
  return [...JSON.stringify(template).matchAll(reference)].flatMap(([, name]) => name ?? []);
}

/** A text that is one reference becomes the value, whatever its type. */
export function filled(template: unknown, values: ReadonlyMap<string, unknown>): unknown {
  if (Array.isArray(template)) return template.map((each) => filled(each, values));
  if (isObject(template))
    return Object.fromEntries(
      Object.entries(template).map(([key, each]) => [filled(key, values), filled(each, values)]),
    ) as unknown;
  if (typeof template !== "string") return template;
  const [only] = namesIn(template);
  if (only !== undefined && template === `\${${only}}`) return values.get(only);
  return template.replace(reference, (_, name?: string) => {
    const value = name === undefined ? "${" : values.get(name);
    return typeof value === "string" ? value : JSON.stringify(value);
  });
}

/** By a path such as `items.0.symbol` or `items[0].symbol`. */
export function valueAt(data: unknown, path: string): unknown {
  const step = (holder: unknown, key: string): unknown =>
    typeof holder === "object" && holder !== null && Object.hasOwn(holder, key)
      ? (holder as Record<string, unknown>)[key]
      : undefined;
  return (path.match(/[^.[\]]+/g) ?? []).reduce(step, data);
}
