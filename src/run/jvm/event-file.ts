import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";

const chunk = Buffer.alloc(2 ** 16);

/** A file to which another process appends a line of JSON for each event. It need not exist yet. */
export class EventFile {
  private readonly decoder = new StringDecoder();
  private position = 0;
  private unread = "";

  constructor(private readonly path: string) {}

  /** The events that have come since the last call. */
  take<Event>(): Event[] {
    if (!existsSync(this.path)) return [];
    const file = openSync(this.path, "r");
    try {
      for (let size; (size = readSync(file, chunk, 0, chunk.length, this.position)) > 0; this.position += size)
        this.unread += this.decoder.write(chunk.subarray(0, size));
    } finally {
      closeSync(file);
    }
    const lines = this.unread.split("\n");
    this.unread = lines.pop()!;
    return lines.map((line) => JSON.parse(line) as Event);
  }
}
