import type { CodeActionParams, Diagnostic, WorkspaceEdit } from "vscode-languageserver-protocol";
import { Failure } from "../../base/errors.js";
import { Rejected } from "../../jdtls/client.js";
import type { Document, Place } from "../../workspace/document.js";
import type { Draft } from "../../workspace/draft.js";
import { indentationOf } from "./indentation.js";

/** How jdtls answers its own refactoring requests. */
export interface RefactorAnswer {
  edit?: WorkspaceEdit;
  errorMessage?: string;
  /** Where a name that jdtls made up stands in the edited text. */
  command?: { arguments?: [{ uri: string; offset: number; length: number }] };
}

const invalidRequest = -32600;

/** The parameters that point jdtls's refactorings at a place. */
export function selection({ document, start, end }: Place, diagnostics: Diagnostic[] = []): CodeActionParams {
  return { textDocument: { uri: document.uri }, range: document.rangeOf(start, end), context: { diagnostics } };
}

/** Has jdtls indent the code that it writes as this file is indented. */
export function indentLike(draft: Draft, document: Document): Promise<void> {
  const { insertSpaces, tabSize } = indentationOf(document);
  return draft.configure({ "java.format.insertSpaces": insertSpaces, "java.format.tabSize": tabSize });
}

/** jdtls refuses in three ways: with an error, with `errorMessage`, and with null after a message for the user. */
export async function ask<T extends object>(draft: Draft, method: string, params: object, ifNull: string): Promise<T> {
  const refusal = (reason: string): Failure => {
    // Some reasons are a dump of Eclipse's status object.
    const stated = /(?:FATALERROR: )(?!<)(.+)/.exec(reason)?.[1];
    return new Failure("refused", draft.translate(stated ?? reason).trim());
  };
  try {
    const { result, messages } = await draft.converse<(T & { errorMessage?: string }) | null>(method, params);
    if (!result || result.errorMessage) throw refusal(result?.errorMessage ?? messages.at(-1) ?? ifNull);
    return result;
  } catch (error) {
    throw error instanceof Rejected && error.code === invalidRequest ? refusal(error.reason) : error;
  }
}

export function refactorEdit(
  draft: Draft,
  command: string,
  place: Place,
  commandArguments: unknown[],
  ifNull: string,
): Promise<RefactorAnswer> {
  const params = { command, context: selection(place), commandArguments, options: indentationOf(place.document) };
  return ask<RefactorAnswer>(draft, "java/getRefactorEdit", params, ifNull);
}
