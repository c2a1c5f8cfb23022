import type { Failure } from "../../base/errors.js";

export interface Address {
  url: string;
  token: string;
  /** Set only for a daemon of this user on this machine, the only kind of endpoint that may see our environment. */
  ownPid?: number;
}

/** How a `Link` finds its endpoint, whose process and port may change between requests. */
export interface Route {
  /** Called before each request, so that the token is never sent to a port that the endpoint no longer owns. */
  open(): Promise<Address>;
  /**
   * The failure to report when the endpoint rejects the token. Undefined if a new token may be available, so that a
   * retry can help.
   */
  refusesToken(url: string): Failure | undefined;
  /** For the error about a broken connection: what ended, and where to read why. */
  readonly loss: { what: string; hint: string };
}
