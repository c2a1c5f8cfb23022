import { hashOfJson } from "../base/hash.js";
import type { Environment } from "./import/environment.js";
import type { BindingFiles } from "./state/binding-files.js";

/** What the store needs of a session. */
interface Owner {
  readonly environment: Environment;
  /** Whether jdtls runs on a sound import of the present libraries, so that what it says is worth keeping. */
  readonly isTrusted: boolean;
}

/** One session's access to the stored bindings. java/store decides what they are and when they are valid. */
export class BindingStore {
  /** Whether each source has its bindings stored, or is known to be one that jdtls must be asked about. A change resets it. */
  isFilled = false;

  constructor(
    readonly files: BindingFiles,
    private readonly owner: Owner,
  ) {}

  get environment(): Environment {
    return this.owner.environment;
  }

  get mayWrite(): boolean {
    return this.owner.isTrusted;
  }

  /** A name for a file. Some file systems do not tell upper from lower case, so it is hexadecimal. */
  keyOf(...parts: unknown[]): string {
    return Buffer.from(hashOfJson(parts), "base64url").toString("hex");
  }

  /** The source or decompiled text of a library's class, if it was read before. */
  libraryText(uri: string): string | undefined {
    const key = this.keyOfLibraryText(uri);
    return key && this.files.read(key)?.toString();
  }

  keepLibraryText(uri: string, text: string): void {
    const key = this.keyOfLibraryText(uri);
    try {
      if (key && text && this.mayWrite) this.files.write(key, text);
    } catch {
      // The answer does not depend on it. Filling the store reports a folder that cannot be written.
    }
  }

  private keyOfLibraryText(uri: string): string | undefined {
    const { ofAll, attachedSources } = this.environment;
    return ofAll && this.keyOf(ofAll, attachedSources, uri);
  }
}
