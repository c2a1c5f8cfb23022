// Java's primitive types and their boxes, by their erased and qualified names.

export const stringType = "java.lang.String";

const numbers = ["byte", "short", "char", "int", "long", "float", "double"];
const boxes = new Map(
  ["Byte", "Short", "Character", "Integer", "Long", "Float", "Double", "Boolean"].map((name, index) => [
    `java.lang.${name}`,
    numbers[index] ?? "boolean",
  ]),
);

export const boxTypes = [...boxes.keys()];

export function isPrimitive(type: string | undefined): boolean {
  return type === "boolean" || numbers.includes(type!);
}

export function isBox(type: string | undefined): boolean {
  return boxes.has(type!);
}

export function unboxed(type: string | undefined): string | undefined {
  return boxes.get(type!) ?? type;
}

/** The type in which an operator works on numbers of these types. */
export function promoted(...types: (string | undefined)[]): string | undefined {
  const ranks = types.map((type) => numbers.indexOf(unboxed(type)!));
  if (ranks.includes(-1)) return types.every((type) => unboxed(type) === "boolean") ? "boolean" : undefined;
  return numbers[Math.max(numbers.indexOf("int"), ...ranks)];
}
