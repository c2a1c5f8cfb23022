import type { Problem } from "../compile/problem.js";
import type { Document } from "../files/document.js";
import type { Facts, Questions } from "../jdtls/facts.js";
import { requests, type ParamsOf, type RequestName, type ResultOf } from "../jdtls/requests.js";
import type { BindingStore } from "./binding-store.js";
import { hasReached, Retry, type Stage } from "./needs.js";
import { Sources } from "./sources.js";
import type { TextView } from "./text-view.js";

export type FactFields<Verb extends keyof Questions> = Questions[Verb]["fields"] & { file: string[]; skip: string[] };

/**
 * The synced files and what our bundle in jdtls says of them. jdtls may not be running: a request then makes the call wait for
 * it, though not for its index, and start over.
 */
export class Binder extends Sources {
  /** How far the start has come, which may be further than the call declared. */
  get reached(): Stage {
    return this.session.stage;
  }

  /** The stored bindings, unless they are turned off or this view has staged files. */
  get store(): BindingStore | undefined {
    this.requireOtherClasses();
    return this.state === this.session ? this.session.store : undefined;
  }

  libraryDocument(uri: string): Promise<Document> {
    const { store } = this.session;
    return this.state.documents.library(uri, async () => {
      const stored = store?.libraryText(uri);
      if (stored !== undefined) return stored;
      const text = await withIndex(this).request("classText", { uri });
      store?.keepLibraryText(uri, text);
      return text;
    });
  }

  async facts<Verb extends keyof Questions>(
    verb: Verb,
    fields: FactFields<Verb>,
  ): Promise<Facts<Questions[Verb]["fact"]>> {
    this.requireOtherClasses();
    if (!hasReached(this.reached, "bindings")) throw new Retry("the answer needs jdtls", "bindings");
    const isEarly = this.reached !== "index";
    const ask = (): Promise<Facts<Questions[Verb]["fact"]>> =>
      this.session.client.facts(verb, { ...fields, isEarly: isEarly ? "yes" : undefined }, this.call.signal);
    // A request about one file is quick, and need not wait for a running search.
    const answer = await (fields.file.length === 1 ? ask() : this.inTurn(ask));
    if (isEarly && answer.errors?.length) throw new Retry("only the index may find a missing type", "index");
    return answer;
  }

  protected inTurn<T>(search: () => Promise<T>): Promise<T> {
    return this.session.searches.run("exclusive", search, this.call.signal);
  }
}

/** The synced files and all that jdtls makes of them. */
export class Resolver extends Binder {
  async request<Name extends RequestName>(name: Name, params: ParamsOf<Name>): Promise<ResultOf<Name>> {
    this.requireOtherClasses();
    const send = (): Promise<ResultOf<Name>> => this.session.client.ask(name, params, this.call.signal);
    return requests[name].isSearch ? this.inTurn(send) : send();
  }

  /**
   * Every problem that jdtls sees, which tells where its searches and refactorings may miss code. Whether the project
   * compiles is for javac to say.
   */
  problems(): Promise<Problem[]> {
    this.requireOtherClasses();
    if (!this.session.isCompiled) this.call.progress("compiling the workspace");
    return this.session.problems();
  }
}

/**
 * The same view with jdtls's requests, for code that finds on the way that it needs them, as when a name turns out to be a
 * library's. If jdtls has no index yet, the call waits for that and starts over.
 */
export function withIndex<V extends TextView>(view: V): V & Resolver {
  if (view instanceof Resolver && view.reached === "index") return view;
  throw new Retry("the answer needs jdtls's index", "index");
}

/** Like `withIndex`, for code that needs only bindings. */
export function withBindings<V extends TextView>(view: V): V & Binder {
  if (view instanceof Binder && !view.lacksGenerated) return view;
  throw new Retry("the answer needs bindings", "bindings");
}

/** The document behind a URI that jdtls returned. */
export async function documentAt(view: TextView, uri: string): Promise<Document> {
  const path = view.pathOf(uri);
  return path === undefined ? withBindings(view).libraryDocument(uri) : view.document(path);
}
