import { asFailure } from "../../base/errors.js";
import type { Answer } from "./define.js";

export function failureAnswer(error: unknown): Answer {
  const { type, message, details } = asFailure(error);
  return { data: () => ({ status: "error", error: { type, message, ...details } }), text: () => `${type}: ${message}` };
}
