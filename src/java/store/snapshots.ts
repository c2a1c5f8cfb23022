// Keeps a value that was worked out from all sources together, for a restart or another worktree that has the very same ones.
import { deserialize, serialize } from "node:v8";
import type { Binder } from "../../session/resolver.js";

/** A value can be large and any edit outdates it, so the values of one kind share this many files. */
const slots = 8;

export class Snapshot<T> {
  private readonly place: { key: string; state: string } | undefined;

  /** `kind` must change whenever the value's form does. */
  constructor(
    private readonly view: Binder,
    kind: string,
  ) {
    const { store, sources, files } = view;
    const environment = store?.environment.ofAll;
    if (!store || !environment) return;
    const state = store.keyOf(
      environment,
      sources.map((path) => `${path} ${files.get(path)!.hash}`),
    );
    this.place = { state, key: store.keyOf(kind, environment, parseInt(state[0]!, 16) % slots) };
  }

  /** Whether the value could be kept, and is not. */
  get isMissing(): boolean {
    return this.place !== undefined && this.content === undefined;
  }

  read(): T | undefined {
    const { content } = this;
    try {
      return content && (deserialize(content) as T);
    } catch {
      // A newer Node wrote it.
      return undefined;
    }
  }

  write(value: T): void {
    const { place, view } = this;
    if (place) view.store!.files.write(place.key, Buffer.concat([Buffer.from(place.state), serialize(value)]));
  }

  private get content(): Buffer | undefined {
    const { key, state } = this.place ?? {};
    const content = key === undefined ? undefined : this.view.store!.files.read(key);
    return state && content?.toString("latin1", 0, state.length) === state ? content.subarray(state.length) : undefined;
  }
}
