import iconv from "iconv-lite";
import { groupBy } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";

const undecodable = "\uFFFD";

function linesOf(text: string): string[] {
  return text.split(/(?<=\n|\r(?!\n))/);
}

/** A file's new text as bytes, with the BOM of its old ones. It is refused rather than lose a character. */
export function encodeLike(original: Buffer | null, text: string, encoding: string, path: string): Buffer {
  const decode = (bytes: Buffer): string => iconv.decode(bytes, encoding, { stripBOM: false });
  const whole = (original && decode(original).startsWith("\uFEFF") ? "\uFEFF" : "") + text;
  if (whole.includes(undecodable)) {
    // Bytes that the encoding has no character for survive only in lines that are copied as they are.
    const lines = linesOf(original?.toString("latin1") ?? "").map((line) => Buffer.from(line, "latin1"));
    const kept = groupBy(lines, decode);
    const encodeLine = (line: string, index: number): Buffer => {
      const bytes = line.includes(undecodable) ? kept.get(line)?.shift() : encodeText(line, encoding, path);
      if (bytes) return bytes;
      const remedy = "Declare the file's encoding in the build, or convert the file.";
      throw new Failure("refused", `${path}:${index + 1} holds bytes that are not ${encoding}. ${remedy}`);
    };
    return Buffer.concat(linesOf(whole).map(encodeLine));
  }
  return encodeText(whole, encoding, path);
}

function encodeText(text: string, encoding: string, path: string): Buffer {
  const encode = (part: string): Buffer => iconv.encode(part, encoding, { addBOM: false });
  const survives = (part: string): boolean => iconv.decode(encode(part), encoding, { stripBOM: false }) === part;
  if (survives(text)) return encode(text);
  const lost = [...text].find((character) => !survives(character));
  throw new Failure("refused", `${path} is in ${encoding}, which cannot hold ${JSON.stringify(lost)}.`);
}
