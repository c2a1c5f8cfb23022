// What jvm/bundle/Declarations.java reports: the types of a file as a framework would see them by reflection.

/** A qualified type, as in `a.Box<#T,+a.B[]>`. `#` marks a type variable, and `+` and `-` the bound of a wildcard. */
export type TypeText = string;

export type AnnotationValue =
  | string
  | number
  | boolean
  | { class: string }
  | { constant: string }
  /** The source text of a value that does not compile. */
  | { unresolved: string }
  | AnnotationFact
  | AnnotationValue[];

export interface AnnotationFact {
  type: string;
  /** The elements that are given, with constants evaluated. */
  values: Record<string, AnnotationValue>;
  /** Where each element's value starts and ends. Like `start`, it is absent unless the source has the annotation. */
  spans?: Record<string, [number, number]>;
  start?: number;
}

export interface AnnotatedFact {
  name: string;
  /** The offset of its name. Absent in a library, and for what Lombok or the compiler adds. */
  start?: number;
  annotations: AnnotationFact[];
}

export interface ParameterFact extends AnnotatedFact {
  type: TypeText;
}

export interface MemberFact extends ParameterFact {
  kind: "field" | "method" | "constructor";
  /** The bits of a class file's access flags. */
  modifiers: number;
  parameters?: ParameterFact[];
  /** A constant field's value. */
  constant?: string;
  /** The default of an annotation's element. */
  standard?: AnnotationValue;
}

export interface TypeFact extends AnnotatedFact {
  kind: "class" | "interface" | "enum" | "record" | "annotation";
  modifiers: number;
  outer?: string;
  variables: string[];
  superclass?: string;
  interfaces: string[];
  /** All of them but `Object`, in terms of its own type variables. */
  supertypes: TypeText[];
  /** Of a library's type, only the constructors, the annotated members and an annotation's elements. */
  members: MemberFact[];
}

export interface CallFact {
  /** The method's name, or for `new` the class's simple name. */
  name: string;
  start: number;
  /** The type that it is called on, then its supertypes. */
  receiver: string[];
  arguments: { value?: AnnotationValue; type: TypeText; span: [number, number] }[];
}

export interface DeclarationsQuestion {
  /** `call` names the methods and classes whose calls are reported. */
  fields: { call: string[] };
  fact: { type?: TypeFact; library?: TypeFact; call?: CallFact };
}

/** Each fact is an annotated method of a library. `types` are its result and that type's supertypes, erased. */
export interface AutoConfigurationsQuestion {
  fields: object;
  fact: { owner: string; name: string; types: string[]; annotations: string[] };
}
