/** How far a start has come: the build model is known, jdtls has imported it, jdtls has indexed it. */
export const stages = ["model", "import", "index"] as const;

export type StartStage = (typeof stages)[number];

/** Thrown when a call that ran during the start needs a later stage of it. The call waits, and starts over. */
export class Premature extends Error {}

/** Whether a failure may only mean that a source has yet to be generated. */
export function isMiss(error: unknown): boolean {
  const { type } = error as { type?: string };
  return type === "symbol_not_found" || type === "file_not_found";
}
