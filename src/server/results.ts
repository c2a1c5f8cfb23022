import { asFailure, type ErrorType } from "../base/errors.js";
import type { WarningFields } from "../base/warnings.js";
import type { Answer } from "../tools/kit/define.js";
import { failureAnswer } from "../tools/kit/failure.js";

/** The codes of JSON-RPC and of the MCP specification. */
export const codes = {
  parseError: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internalError: -32603,
  resourceNotFound: -32002,
} as const;

/** Becomes the `error` of a reply. The SDK's own class would put its code into the message too. */
export class ProtocolError extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly data?: unknown,
  ) {
    super(message);
  }
}

/** The error for a request that names a tool, prompt or argument that does not exist. */
export function invalidParams(error: unknown): ProtocolError {
  return new ProtocolError(codes.invalidParams, asFailure(error).message, failureAnswer(error).data());
}

/** Only a resource that does not exist is "not found". One that could not be read now is the server's failure. */
export function unreadable(uri: string, type: ErrorType, message: string): ProtocolError {
  const isMissing = type === "symbol_not_found" || type === "file_not_found";
  const isWrong = ["invalid_arguments", "ambiguous_symbol", "path_outside_workspace"].includes(type);
  const code = isMissing ? codes.resourceNotFound : isWrong ? codes.invalidParams : codes.internalError;
  return new ProtocolError(code, message, { uri, type });
}

/** A failure in text has its type under this key of `_meta`, so that no program has to read the text. */
const errorTypeKey = "java-lsp-mcp/errorType";

type Data = WarningFields & { error?: { type: ErrorType; message: string } };

export type ToolResult = {
  content: { type: "text"; text: string }[];
  structuredContent?: Data;
  isError?: boolean;
  _meta?: { [errorTypeKey]?: ErrorType };
};

/** Undefined for a success. */
export function errorTypeOf({ structuredContent, _meta }: ToolResult): ErrorType | undefined {
  return structuredContent?.error?.type ?? _meta?.[errorTypeKey];
}

export function toolResult(answer: Answer, json: boolean, isError = false): ToolResult {
  const data = json ? answer.data() : undefined;
  return {
    content: [{ type: "text", text: data ? JSON.stringify(data) : answer.text() }],
    ...(data ? { structuredContent: data } : {}),
    ...(isError ? { isError } : {}),
    ...(isError && !json ? { _meta: { [errorTypeKey]: (answer.data() as Data).error?.type } } : {}),
  };
}

/** Reports a failure as a tool's result and not as a protocol error, so that the model sees the cause. */
export function failedResult(error: unknown, json: boolean): ToolResult {
  return toolResult(failureAnswer(error), json, true);
}
