import { clip } from "./words.js";

/** The kinds of warning, which programs match in place of the wording. docs/answers.md explains each. */
export type WarningCode =
  | "still_loading"
  | "import_failed"
  | "import_incomplete"
  | "missing_dependency"
  | "missing_jdk"
  | "borrowed_jdk"
  | "other_languages"
  | "not_analysed"
  | "not_compiled"
  | "code_has_errors"
  | "out_of_date"
  | "partial_answer"
  | "assumed"
  | "side_effect"
  | "not_changed"
  | "check_behaviour"
  | "interrupted_change"
  | "nothing_tested"
  | "tests_left_out"
  | "differs_from_build"
  | "records_failed"
  | "debugger"
  | "extension";

export interface Warning {
  code: WarningCode;
  message: string;
}

/** Warnings as an answer's JSON has them: the two lists have the same length and order. */
export interface WarningFields {
  warnings?: string[];
  warningCodes?: WarningCode[];
}

/** Warnings in the order in which they arose, each message once. */
export class Warnings implements Iterable<Warning> {
  private readonly byMessage = new Map<string, Warning>();

  constructor(warnings: Iterable<Warning> = []) {
    this.addAll(warnings);
  }

  add(code: WarningCode, message: string): void {
    this.byMessage.set(message, { code, message });
  }

  addAll(warnings: Iterable<Warning>): void {
    for (const { code, message } of warnings) this.add(code, message);
  }

  has({ message }: Warning): boolean {
    return this.byMessage.has(message);
  }

  delete({ message }: Warning): void {
    this.byMessage.delete(message);
  }

  clear(): void {
    this.byMessage.clear();
  }

  /** Removes all warnings and returns them. */
  take(): Warning[] {
    const all = [...this];
    this.clear();
    return all;
  }

  [Symbol.iterator](): Iterator<Warning> {
    return this.byMessage.values();
  }
}

/** A warning as it is printed above an answer's text. */
export function warningLine({ message }: Warning): string {
  return `Warning: ${clip(message, 600)}`;
}

/** Reads the warnings of an answer's JSON. */
export function warningsIn({ warnings = [], warningCodes = [] }: WarningFields): Warning[] {
  // Only an extension's own data can hold a message without a code.
  return warnings.map((message, index) => ({ code: warningCodes[index] ?? "extension", message }));
}

/** Puts warnings into an answer's JSON, ahead of those that it holds. */
export function withWarningFields<Data extends WarningFields>(data: Data, added: Iterable<Warning>): Data {
  const all = new Warnings(added);
  all.addAll(warningsIn(data).filter((warning) => !all.has(warning)));
  const list = [...all];
  if (list.length === 0) return data;
  return { ...data, warnings: list.map(({ message }) => message), warningCodes: list.map(({ code }) => code) };
}
