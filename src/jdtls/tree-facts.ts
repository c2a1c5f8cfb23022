// The syntax trees that our bundle sends (src/jvm/bundle/Trees.java). A node's `kind` is its class in JDT, and its
// `role` is the property under which its parent holds it.

const call = ["expression", "typeArguments", "name", "arguments"] as const;
const variables = ["modifiers", "type", "fragments"] as const;
const named = ["modifiers", "name", "bodyDeclarations"] as const;

/** The kinds of node that flow analysis knows, each with the roles that it knows its parts by. */
export const nodeRoles = {
  AnnotationTypeDeclaration: named,
  AnnotationTypeMemberDeclaration: ["modifiers", "type", "name", "default"],
  AnonymousClassDeclaration: ["bodyDeclarations"],
  ArrayAccess: ["array", "index"],
  ArrayCreation: ["type", "dimensions", "initializer"],
  ArrayInitializer: ["expressions"],
  ArrayType: ["elementType", "dimensions"],
  AssertStatement: ["expression", "message"],
  Assignment: ["leftHandSide", "rightHandSide"],
  Block: ["statements"],
  BooleanLiteral: [],
  BreakStatement: ["label"],
  CaseDefaultExpression: [],
  CastExpression: ["type", "expression"],
  CatchClause: ["exception", "body"],
  CharacterLiteral: [],
  ClassInstanceCreation: ["expression", "typeArguments", "type", "arguments", "anonymousClassDeclaration"],
  ConditionalExpression: ["expression", "thenExpression", "elseExpression"],
  ConstructorInvocation: ["typeArguments", "arguments"],
  ContinueStatement: ["label"],
  CreationReference: ["type", "typeArguments"],
  Dimension: ["annotations"],
  DoStatement: ["body", "expression"],
  EitherOrMultiPattern: ["patterns"],
  EmptyStatement: [],
  EnhancedForStatement: ["parameter", "expression", "body"],
  EnumConstantDeclaration: ["modifiers", "name", "arguments", "anonymousClassDeclaration"],
  EnumDeclaration: [...named, "superInterfaceTypes", "enumConstants"],
  ExpressionMethodReference: ["expression", "typeArguments", "name"],
  ExpressionStatement: ["expression"],
  FieldAccess: ["expression", "name"],
  FieldDeclaration: variables,
  ForStatement: ["initializers", "expression", "updaters", "body"],
  GuardedPattern: ["pattern", "expression"],
  IfStatement: ["expression", "thenStatement", "elseStatement"],
  ImplicitTypeDeclaration: named,
  InfixExpression: ["leftOperand", "rightOperand", "extendedOperands"],
  Initializer: ["modifiers", "body"],
  InstanceofExpression: ["leftOperand", "rightOperand"],
  IntersectionType: ["types"],
  LabeledStatement: ["label", "body"],
  LambdaExpression: ["parameters", "body"],
  MarkerAnnotation: ["typeName"],
  MemberValuePair: ["name", "value"],
  MethodDeclaration: [
    ...(["modifiers", "typeParameters", "returnType2", "name", "receiverType", "receiverQualifier"] as const),
    ...(["parameters", "extraDimensions2", "thrownExceptionTypes", "body"] as const),
  ],
  MethodInvocation: call,
  Modifier: [],
  NameQualifiedType: ["qualifier", "annotations", "name"],
  NormalAnnotation: ["typeName", "values"],
  NullLiteral: [],
  NullPattern: [],
  NumberLiteral: [],
  ParameterizedType: ["type", "typeArguments"],
  ParenthesizedExpression: ["expression"],
  PatternInstanceofExpression: ["leftOperand", "pattern"],
  PostfixExpression: ["operand"],
  PrefixExpression: ["operand"],
  PrimitiveType: ["annotations"],
  QualifiedName: ["qualifier", "name"],
  QualifiedType: ["qualifier", "annotations", "name"],
  RecordDeclaration: [...named, "typeParameters", "recordComponents", "superInterfaceTypes"],
  RecordPattern: ["patternType", "patterns"],
  ReturnStatement: ["expression"],
  SimpleName: [],
  SimpleType: ["annotations", "name"],
  SingleMemberAnnotation: ["typeName", "value"],
  SingleVariableDeclaration: ["modifiers", "type", "varargsAnnotations", "name", "extraDimensions2"],
  StringLiteral: [],
  SuperConstructorInvocation: ["expression", "typeArguments", "arguments"],
  SuperFieldAccess: ["qualifier", "name"],
  SuperMethodInvocation: ["qualifier", "typeArguments", "name", "arguments"],
  SuperMethodReference: ["qualifier", "typeArguments", "name"],
  SwitchCase: ["expression"],
  SwitchExpression: ["expression", "statements"],
  SwitchStatement: ["expression", "statements"],
  SynchronizedStatement: ["expression", "body"],
  TextBlock: [],
  ThisExpression: ["qualifier"],
  ThrowStatement: ["expression"],
  TryStatement: ["resources", "body", "catchClauses", "finally"],
  TypeDeclaration: [...named, "typeParameters", "superclassType", "superInterfaceTypes", "permitsTypes"],
  TypeDeclarationStatement: ["declaration"],
  TypeLiteral: ["type"],
  TypeMethodReference: ["type", "typeArguments", "name"],
  TypeParameter: ["modifiers", "name", "typeBounds"],
  TypePattern: ["patternVariable", "patternVariable2"],
  UnionType: ["types"],
  VariableDeclarationExpression: variables,
  VariableDeclarationFragment: ["name", "extraDimensions2", "initializer"],
  VariableDeclarationStatement: variables,
  WhileStatement: ["expression", "body"],
  WildcardType: ["annotations", "bound"],
  YieldStatement: ["expression"],
} as const;

export type NodeKind = keyof typeof nodeRoles;

export type Role = (typeof nodeRoles)[NodeKind][number];

/** A newer JDT may send kinds and roles beyond these types. `isKnown` in java/flow/code.ts tells. */
export interface TreeFact {
  kind: NodeKind;
  role: Role;
  start: number;
  end: number;
  /** An identifier, operator, keyword or literal. */
  text?: string;
  /** The value of a compile-time constant, or of a variable that is one, as Java prints it. */
  constant?: string;
  /** What it declares, names or calls. */
  binding?: number;
  /** The method that a lambda, a method reference or a class's one interface stands for, or an enum constant's constructor. */
  called?: number;
  /** The `iterator` of what a loop goes through, or the `close` of a resource. */
  implied?: number;
  /** Erased and qualified. For a method, its result. */
  type?: string;
  /** For a lambda or a method reference: the type of its result, then those of its parameters. */
  signature?: string[];
  /** For a class, and for what a loop goes through: the type and all that it extends and implements. */
  supertypes?: string[];
  /** For a use of `this`, written or not: how many classes further out its instance lies. */
  outer?: number;
  /** The same for the enclosing instance of a new object of an inner class. */
  enclosing?: number;
  /** For an enum that is switched on, the number of its constants. */
  enumSize?: number;
  /** For a cast. */
  canFail?: boolean;
  /** For a case with an arrow. */
  switchLabeledRule?: boolean;
  /** For the `yield` that stands for the expression after a case's arrow. */
  isImplicit?: boolean;
  /** For a member that Lombok adds. */
  isGenerated?: boolean;
  /** For a method whose body was blanked, since it does not matter to the request. */
  isSkipped?: boolean;
  parts?: TreeFact[];
}
