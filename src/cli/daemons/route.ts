import type { Failure } from "../../base/errors.js";

export interface Address {
  url: string;
  token: string;
  /** Set only for a daemon of this user on this machine, the only kind of endpoint that may see our environment. */
  ownPid?: number;
}

/** How a link comes to its endpoint, whichever process that is at the moment. */
export interface Route {
  /** Asked before each request, so the token never goes to a port that the endpoint has left. */
  open(): Promise<Address>;
  /** Undefined if another token may be had, so that it is worth asking again. */
  refusesToken(url: string): Failure | undefined;
  /** For when a connection broke: what ended, and where to read why. */
  readonly loss: { what: string; hint: string };
}
