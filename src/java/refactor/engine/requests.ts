import type { CodeActionParams, Diagnostic } from "vscode-languageserver-protocol";
import { Failure } from "../../../base/errors.js";
import type { Document, Span } from "../../../files/document.js";
import { Rejected } from "../../../jdtls/client.js";
import type { ParamsOf, RequestName, ResultOf } from "../../../jdtls/requests.js";
import type { RefactorAnswer } from "../../../jdtls/shapes.js";
import type { Draft } from "../../../session/draft.js";
import { indentationOf } from "./indentation.js";
import { setStyle, styleOf } from "./style.js";

const invalidRequest = -32600;

/** The parameters that point jdtls's refactorings at a place. */
export function selection({ document, start, end }: Span, diagnostics: Diagnostic[] = []): CodeActionParams {
  return { textDocument: { uri: document.uri }, range: document.rangeOf(start, end), context: { diagnostics } };
}

/** Has jdtls lay out the code that it writes as this file is laid out. */
export async function indentLike(draft: Draft, document: Document): Promise<void> {
  const { insertSpaces, tabSize } = indentationOf(document);
  await draft.configure({ "java.format.insertSpaces": insertSpaces, "java.format.tabSize": tabSize });
  await setStyle(draft, styleOf(draft, document));
}

/** jdtls refuses in three ways: with an error, with `errorMessage`, and with null after a message for the user. */
export async function ask<Name extends RequestName>(
  draft: Draft,
  name: Name,
  params: ParamsOf<Name>,
  ifNull: string,
): Promise<NonNullable<ResultOf<Name>>> {
  const refusal = (reason: string): Failure => {
    // Some reasons are a dump of Eclipse's status object.
    const stated = /(?:FATALERROR: )(?!<)(.+)/.exec(reason)?.[1];
    return new Failure("refused", draft.translate(stated ?? reason).trim());
  };
  try {
    const { result, messages } = await draft.converse(name, params);
    const { errorMessage } = (result ?? {}) as { errorMessage?: string };
    if (!result || errorMessage) throw refusal(errorMessage ?? messages.at(-1) ?? ifNull);
    return result;
  } catch (error) {
    throw error instanceof Rejected && error.code === invalidRequest ? refusal(error.reason) : error;
  }
}

export function refactorEdit(
  draft: Draft,
  command: string,
  place: Span,
  commandArguments: unknown[],
  ifNull: string,
): Promise<RefactorAnswer> {
  const params = { command, context: selection(place), commandArguments, options: indentationOf(place.document) };
  return ask(draft, "refactorEdit", params, ifNull);
}
