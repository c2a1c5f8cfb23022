import { limits } from "../../base/limits.js";

export interface OutputPart {
  text: string;
  /** How many characters were printed before it. */
  from: number;
}

/** The start and the end of a text that grows, in bounded memory. */
class Excerpt {
  length = 0;
  private head = "";
  private tail = "";

  add(text: string): void {
    const room = Math.max(limits.programOutputBytes / 3 - this.head.length, 0);
    this.head += text.slice(0, room);
    this.tail = (this.tail + text.slice(room)).slice((-2 * limits.programOutputBytes) / 3);
    this.length += text.length;
  }

  get text(): string {
    const left = this.length - this.head.length - this.tail.length;
    const text = left > 0 ? `${this.head}\n… ${left} characters left out\n${this.tail}` : this.head + this.tail;
    return text.replace(/^Picked up _?JAVA_\w*OPTIONS: .*\n/gm, "");
  }
}

/** What a process prints. */
export class Output {
  private readonly all = new Excerpt();
  private unread = new Excerpt();

  add(text: string): void {
    this.all.add(text);
    this.unread.add(text);
  }

  get text(): string {
    return this.all.text;
  }

  /** What was printed since the last call. */
  takeNew(): OutputPart {
    const { text, length } = this.unread;
    this.unread = new Excerpt();
    return { text, from: this.all.length - length };
  }
}
