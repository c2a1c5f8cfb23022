// Answers the bundle's questions from stored records, for the files that have a valid one.
import type { Facts, Questions, StoredVerb } from "../../jdtls/facts.js";
import type { Binder } from "../../session/resolver.js";
import { Keys } from "./keys.js";
import type { Placed } from "./record.js";

/** For each question that is stored, the keys of the facts that answer it. jvm/bundle gives each fact its key. */
const keysOf: { [Verb in StoredVerb]: (fields: Questions[Verb]["fields"]) => string[] } = {
  names: ({ name }) => [...new Set([name].flat())],
  implementers: ({ type, method = "" }) => [`${type}#${method}`],
  supertypes: () => [""],
};

export interface StoredAnswer extends Required<Pick<Facts<Placed>, "facts" | "bindings">> {
  /** The indexes of the files that jdtls must be asked about. */
  missing: number[];
}

/** The facts are those of the whole files, with every method's body. */
export function storedAnswer(view: Binder, verb: keyof Questions, fields: object, paths: string[]): StoredAnswer {
  const { store } = view;
  const answer: StoredAnswer = { facts: [], bindings: [], missing: [] };
  if (!store || !(verb in keysOf)) return { ...answer, missing: [...paths.keys()] };
  const wanted = keysOf[verb as StoredVerb](fields as never);
  const keys = new Keys(view, store);
  for (const [file, path] of paths.entries()) {
    const record = keys.recordOf(path);
    if (!record) answer.missing.push(file);
    for (const fact of record?.facts(verb as StoredVerb, wanted, path, answer.bindings, view) ?? [])
      answer.facts.push(Object.assign(fact, { file }));
  }
  return answer;
}
