import type { Problem } from "../compile/problem.js";
import type { Document } from "../files/document.js";
import type { Facts, Questions } from "../jdtls/facts.js";
import { requests, type ParamsOf, type RequestName, type ResultOf } from "../jdtls/requests.js";
import { Premature } from "./premature.js";
import { Sources } from "./sources.js";

/** The synced files and what jdtls makes of them. It is the only way to reach jdtls. */
export class Resolver extends Sources {
  async request<Name extends RequestName>(name: Name, params: ParamsOf<Name>): Promise<ResultOf<Name>> {
    if (this.session.early) throw new Premature();
    const send = (): Promise<ResultOf<Name>> => this.session.client.ask(name, params, this.call.signal);
    return requests[name].isSearch ? this.session.searches.run("exclusive", send, this.call.signal) : send();
  }

  /** Makes a call that came early in a start wait until our bundle sees every file, the generated ones too. */
  requireBindings(): void {
    if (!this.session.canBind) throw new Premature();
  }

  async facts<Verb extends keyof Questions>(
    verb: Verb,
    fields: Questions[Verb]["fields"] & { file: string[]; skip: string[] },
  ): Promise<Facts<Questions[Verb]["fact"]>> {
    const { searches, client, early } = this.session;
    const { signal } = this.call;
    this.requireBindings();
    const ask = (): Promise<Facts<Questions[Verb]["fact"]>> =>
      client.facts(verb, { ...fields, isEarly: early && "yes" }, signal);
    // A request about one file is quick, and need not wait for a running search.
    const answer = await (fields.file.length === 1 ? ask() : searches.run("exclusive", ask, signal));
    // Without the index, a type that exists may not be found.
    if (early && answer.errors?.length) throw new Premature();
    return answer;
  }

  /**
   * Every problem that jdtls sees, which tells where its searches and refactorings may miss code. Whether the project
   * compiles is for javac to say.
   */
  problems(): Promise<Problem[]> {
    if (!this.session.isCompiled) this.call.progress("compiling the workspace");
    return this.session.problems();
  }

  /** The document behind a URI that jdtls returned. */
  async documentAt(uri: string): Promise<Document> {
    const path = this.pathOf(uri);
    if (path !== undefined) return this.document(path);
    return this.session.documents.library(uri, () => this.request("classText", { uri }));
  }
}
