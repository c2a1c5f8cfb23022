import { View } from "./view.js";

/** A view that has the mirror to itself, and so may try changes in it. The user's tree is not touched. */
export class Draft extends View {
  /** Puts contents into the mirror (null deletes) and tells jdtls. The next sync undoes whatever the tree does not hold. */
  async stage(contents: ReadonlyMap<string, Buffer | null>): Promise<void> {
    const { mirror, sync } = this.site;
    for (const [path, content] of contents) {
      sync.suspect(path);
      if (content) mirror.put(path, content);
      else if (mirror.files.has(path)) mirror.remove(path);
    }
    await this.session.announce();
  }
}
