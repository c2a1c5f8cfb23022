// The answers to jdtls's own requests, which the protocol does not describe.
import type { WorkspaceEdit } from "vscode-languageserver-protocol";

/** How jdtls answers its own refactoring requests. */
export interface RefactorAnswer {
  edit?: WorkspaceEdit;
  errorMessage?: string;
  /** Where a name that jdtls made up stands in the edited text. */
  command?: { arguments?: [{ uri: string; offset: number; length: number }] };
}

export interface SignatureInfo {
  methodIdentifier: string;
  methodName: string;
  modifier: string;
  returnType: string;
  parameters: Slot[];
  exceptions: unknown[];
}

export interface InterfaceStatus {
  members: { name: string; parameters?: string[]; handleIdentifier: string }[];
  destinationResponse: { destinations: { isParentOfSelectedFile: boolean }[] };
}

export interface Member {
  name: string;
  parameters?: string[];
  isSelected?: boolean;
  isField?: boolean;
  unimplemented?: boolean;
}
/** A parameter of the new signature, as jdtls takes it. */
export interface Slot {
  type: string;
  name: string;
  defaultValue: string;
  /** -1 for a new one. */
  originalIndex: number;
}
