/** A method that a class file calls or takes a reference to. */
export interface MethodReference {
  /** The receiver's static type, like `com.acme.Order$Line`. */
  owner: string;
  name: string;
  /** Simple names, like `Line[]`. */
  parameters: string[];
}

/** The size of each kind of constant after its tag. Text, tag 1, gives its own. */
const sizes = [0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2];
const [utf8, long, double, methodRef, interfaceMethodRef] = [1, 5, 6, 10, 11];

const primitiveNames: Record<string, string> = {
  Z: "boolean",
  B: "byte",
  C: "char",
  S: "short",
  I: "int",
  J: "long",
  F: "float",
  D: "double",
};

/** Reads a class file's constant pool (JVM specification, section 4.4). */
export function readClassFile(bytes: Buffer): { name: string; references: MethodReference[] } {
  const offsets: number[] = [];
  let at = 10;
  for (let index = 1; index < bytes.readUInt16BE(8); index++) {
    offsets[index] = at;
    const tag = bytes[at]!;
    at += 1 + (tag === utf8 ? 2 + bytes.readUInt16BE(at + 1) : sizes[tag]!);
    if (tag === long || tag === double) index++;
  }
  const follow = (constant: number, field = 0): number => offsets[bytes.readUInt16BE(constant + 1 + 2 * field)]!;
  const text = (constant: number): string =>
    bytes.toString("utf8", constant + 3, constant + 3 + bytes.readUInt16BE(constant + 1));
  const className = (constant: number): string => text(follow(constant)).replaceAll("/", ".");
  const references = offsets
    .filter((constant) => bytes[constant] === methodRef || bytes[constant] === interfaceMethodRef)
    .map((constant) => ({
      owner: className(follow(constant)),
      name: text(follow(follow(constant, 1))),
      parameters: parametersOf(text(follow(follow(constant, 1), 1))),
    }));
  // The pool is followed by the access flags, and then by the class's own name.
  return { name: className(follow(at + 1)), references };
}

function parametersOf(descriptor: string): string[] {
  return [...descriptor.slice(1, descriptor.indexOf(")")).matchAll(/(\[*)(?:L([^;]*);|(.))/g)].map(
    ([, arrays = "", type, primitive = ""]) =>
      (type?.replace(/.*[/$]\d*/, "") ?? primitiveNames[primitive]) + "[]".repeat(arrays.length),
  );
}
