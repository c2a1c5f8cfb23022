import { limits } from "../../base/limits.js";

/** The start and the end of what a process prints, in bounded memory. */
export class Output {
  private head = "";
  private tail = "";
  private length = 0;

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
