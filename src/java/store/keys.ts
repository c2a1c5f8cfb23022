// Finds the record that is valid for a source. That takes two files of the store:
// 1. The list of the words through which the source depends on others. Its key is made of the source's path and content, and of
//    its module's environment (session/import/environment.ts).
// 2. The record. Its key adds those words, and the sum of all APIs that they lead to now (api-graph.ts).
// Nothing is ever marked as outdated. After a change the key is another one, under which there may be no record yet.
import { LRUCache } from "lru-cache";
import { remembered } from "../../base/collections.js";
import type { BindingStore } from "../../session/binding-store.js";
import type { Binder } from "../../session/resolver.js";
import { apiGraphOf, type ApiGraph } from "./api-graph.js";
import { StoredRecord } from "./record.js";

/** It must rise whenever the meaning of a stored file changes. */
const format = 4;

const cachedBytes = 16 * 2 ** 20;

/** The keys of records by those of their lists of words. Null stands for a source that leads to a doubtful name. */
const recordKeys = new WeakMap<ApiGraph, Map<string, string | null>>();
const loaded = new WeakMap<BindingStore, LRUCache<string, StoredRecord>>();

export class Keys {
  private graph: ApiGraph | undefined;

  constructor(
    private readonly view: Binder,
    private readonly store: BindingStore,
  ) {}

  /** Undefined for a file whose bindings are never stored. */
  ofWords(path: string): string | undefined {
    const { files, project } = this.view;
    const module = project.sourceRootOf(path) === undefined ? undefined : project.moduleOf(path);
    const environment = module && this.store.environment.of(module.name);
    const hash = files.get(path)?.hash;
    return environment && hash ? this.store.keyOf(format, environment, path, hash) : undefined;
  }

  /** Undefined if there is no list of words yet, and null if there can be no record. */
  ofRecord(wordsKey: string): string | null | undefined {
    // The graph takes every source's API, so it is not made while the store has nothing for this one.
    if (!this.graph && !this.store.files.has(wordsKey)) return undefined;
    if (this.known.has(wordsKey)) return this.known.get(wordsKey);
    const words = this.store.files.read(wordsKey)?.toString();
    return words === undefined ? undefined : this.derive(wordsKey, words);
  }

  /** The key of the record for this list of words. */
  derive(wordsKey: string, words: string): string | null {
    const { known } = this;
    const sum = this.graph!.sumOf(words.split(" "));
    const key = sum === undefined ? null : this.store.keyOf(wordsKey, words, sum);
    known.set(wordsKey, key);
    return key;
  }

  /** Undefined if jdtls must be asked. */
  recordOf(path: string): StoredRecord | undefined {
    const { store } = this;
    const wordsKey = this.ofWords(path);
    const key = wordsKey && this.ofRecord(wordsKey);
    if (key === null || wordsKey === undefined) return undefined;
    const sizeCalculation = ({ content }: StoredRecord): number => content.length + 1;
    const records = remembered(
      loaded,
      store,
      () => new LRUCache<string, StoredRecord>({ maxSize: cachedBytes, sizeCalculation }),
    );
    let record = key ? records.get(key) : undefined;
    const content = key && !record ? store.files.read(key) : undefined;
    if (content) records.set(key!, (record = new StoredRecord(content)));
    // A file may have been damaged or removed since the store was filled.
    if (!record) store.isFilled = false;
    return record?.isEmpty ? undefined : record;
  }

  private get known(): Map<string, string | null> {
    return remembered(recordKeys, (this.graph ??= apiGraphOf(this.view)), () => new Map<string, string | null>());
  }
}
