// Adds the missing records to the store, in batches of files that the bundle binds in full. It runs while the daemon is idle, and
// its call is cancelled as soon as another one comes. What it has written by then stays.
import { setImmediate as nextTurn } from "node:timers/promises";
import { groupBy } from "../../base/collections.js";
import { Rejected } from "../../jdtls/client.js";
import type { BindingStore } from "../../session/binding-store.js";
import { withIndex, type Binder } from "../../session/resolver.js";
import type { FileIndex } from "../../session/text-view.js";
import { apiIndex, wordsIn } from "./api.js";
import { Keys } from "./keys.js";
import { encodeRecord } from "./record.js";

/** Characters of source in one batch. The compiler's set-up is paid for each, and a cancelled one is lost. */
const [smallestBatch, largestBatch] = [20_000, 600_000];

/** How long the event loop is held at a time. */
const turnMs = 10;

/** It halves whenever a batch is cancelled, so that short pauses between calls are enough to get on. */
const batchSizes = new WeakMap<BindingStore, number>();

/** It also makes each source's entry in `indexes`. */
export async function fillStore(view: Binder, indexes: FileIndex[]): Promise<void> {
  if (view.store) await new Fill(view, view.store).run([apiIndex, ...indexes]);
}

class Fill {
  private readonly keys: Keys;
  /** The files of the store that the present sources use. */
  private readonly used = new Set<string>();
  private turnEnd = 0;

  constructor(
    private readonly view: Binder,
    private readonly store: BindingStore,
  ) {
    this.keys = new Keys(view, store);
  }

  async run(indexes: FileIndex[]): Promise<void> {
    const { view, store } = this;
    for (const path of view.sources) {
      await this.pause();
      for (const index of indexes) view.entryOf(index, path);
    }
    let batch: string[] = [];
    let size = 0;
    for (const path of view.sources) {
      await this.pause();
      if (!this.isMissing(path)) continue;
      batch.push(path);
      size += view.text(path).length;
      if (size < (batchSizes.get(store) ?? largestBatch / 4)) continue;
      await this.add(batch, size);
      [batch, size] = [[], 0];
    }
    if (batch.length > 0) await this.add(batch, 0);
    await store.files.prune(this.used);
  }

  private async pause(): Promise<void> {
    if (performance.now() < this.turnEnd) return;
    await nextTurn();
    this.view.call.signal.throwIfAborted();
    this.turnEnd = performance.now() + turnMs;
  }

  private isMissing(path: string): boolean {
    const { keys, store, used } = this;
    const wordsKey = keys.ofWords(path);
    if (wordsKey === undefined) return false;
    let key = store.files.has(wordsKey) ? keys.ofRecord(wordsKey) : undefined;
    // Without a list of words, the source's own tell whether it is worth binding.
    if (key === undefined) key = this.keepWords(wordsKey, wordsIn(this.view.text(path)));
    used.add(wordsKey);
    if (key !== null) used.add(key);
    return key !== null && !store.files.has(key);
  }

  private keepWords(wordsKey: string, words: string[]): string | null {
    const list = [...new Set(words)].join(" ");
    this.store.files.write(wordsKey, list);
    return this.keys.derive(wordsKey, list);
  }

  private async add(paths: string[], size: number): Promise<void> {
    const { store } = this;
    const before = batchSizes.get(store) ?? largestBatch / 4;
    withIndex(this.view);
    batchSizes.set(store, Math.max(smallestBatch, before / 2));
    await this.bind(paths);
    batchSizes.set(store, size === 0 ? before : Math.min(largestBatch, before * 2));
  }

  private async bind(paths: string[]): Promise<void> {
    const { view, store, keys } = this;
    const fields = { file: paths.map((path) => view.uriOf(path)), skip: paths.map(() => "") };
    const answer = await view.facts("everything", fields).catch((error: unknown) => {
      if (!(error instanceof Rejected)) throw error;
    });
    if (!store.mayWrite) throw new Error("jdtls's import is faulty or out of date");
    if (!answer && paths.length > 1) {
      // The compiler fails on some file, and the others need not suffer for it.
      const half = paths.length >> 1;
      for (const part of [paths.slice(0, half), paths.slice(half)]) await this.bind(part);
      return;
    }
    const facts = new Map(answer?.facts.map((fact) => [fact.file, fact]));
    const errorsByFile = groupBy(answer?.errors ?? [], ({ file }) => file);
    const homes = new Map(answer?.bindings.map(({ uri = "" }) => [uri, view.pathOf(uri)]));
    // jdtls may see a generated source that we do not know of, and whose changes would then go unnoticed.
    const isSound = [...homes.values()].every((home) => home === undefined || view.files.has(home));
    for (const [file, path] of paths.entries()) {
      await this.pause();
      const { answers, reached = [] } = facts.get(file) ?? {};
      const errors = errorsByFile.get(file) ?? [];
      // An error may name a type that a library needs and that a source could supply.
      const words = [...wordsIn(view.text(path)), ...reached, ...errors.flatMap(({ message }) => wordsIn(message))];
      const key = this.keepWords(keys.ofWords(path)!, words);
      if (key === null) continue;
      // How the compiler recovers from an error depends on the files and method bodies that it is given together.
      const isSteady = isSound && errors.length === 0;
      const pathOf = (uri: string): string | undefined => homes.get(uri);
      store.files.write(key, answers && isSteady ? encodeRecord(answers, answer!.bindings, { pathOf }) : "");
      this.used.add(key);
    }
  }
}
