// Side-effect analysis: which fields and other state a piece of code may read and write, including all that it calls.
// Code that has not been read (declarations.ts) is assumed to do anything.
import type { Resolver } from "../../session/resolver.js";
import {
  bare,
  initializersOf,
  is,
  isCall,
  isDeferred,
  isKind,
  labelOf,
  ownerOf,
  part,
  typeNamedBy,
  variableOf,
  within,
  type Code,
  type Referent,
} from "./code.js";
import { Declarations, workspaceCode } from "./declarations.js";
import { EffectWalk, type EffectContext } from "./effect-walk.js";
import { addTo, footprint, places, unknownFootprint, type Footprint } from "./footprint.js";
import { libraryMethod } from "./library-effects.js";
import { stringType } from "./types.js";

/** For questions about the workspace as it is. */
export function effectsIn(view: Resolver): Effects {
  return new Effects(new Declarations(workspaceCode(view), labelOf));
}

export class Effects implements EffectContext {
  private known = new Map<Code | string, Footprint>();
  private revision = 0;

  constructor(readonly declarations: Declarations) {}

  of(code: Code): Footprint {
    return this.remembered(code, (walk) => walk.code(code));
  }

  /** Of a call alone, without its operands. */
  ofCall(call: Code): Footprint {
    const walk = new EffectWalk(this);
    walk.call(call);
    return walk.total;
  }

  /** Of turning an object of this type into text. */
  ofText(type: string | undefined): Footprint {
    return this.remembered(`text ${type}`, (walk) => walk.text(type));
  }

  /**
   * What initializing a class does beyond filling its own fields. If that is nothing, it makes no difference when it
   * happens. It does for classes that wait for each other.
   */
  ofInitialization(type: Referent): Footprint {
    if (type.path === undefined || type.start !== undefined) return footprint();
    const key = `class ${this.declarations.identify(type)}`;
    if (!this.memory.has(key)) {
      this.memory.set(key, footprint([places.anything]));
      const declaration = this.declarations.of(type);
      this.memory.set(key, declaration ? this.initialization(declaration) : unknownFootprint());
    }
    return this.memory.get(key)!;
  }

  /** Whether an expression gives an object whatever its operands are. */
  isNeverNull(expression: Code, depth = 0): boolean {
    const code = bare(expression);
    const isMade = isKind(code, "ClassInstanceCreation", "ArrayCreation", "ArrayInitializer", "LambdaExpression");
    if (isMade || isKind(code, "ThisExpression", "TypeLiteral") || code.constant !== undefined) return true;
    if (code.kind === "InfixExpression") return code.type === stringType;
    const member = variableOf(code) ?? (isCall(code) ? code.referent : undefined);
    if (!member || member.kind === "variable" || depth > 3) return false;
    if (member.kind === "method") {
      const entry = libraryMethod(member);
      return entry !== undefined && !entry.mayGiveNull;
    }
    if (!is("final", member)) return false;
    if (member.path === undefined) return is("static", member);
    const field = this.declarations.of(member);
    const value = field && part(field, "initializer");
    return field?.kind === "EnumConstantDeclaration" || (value !== undefined && this.isNeverNull(value, depth + 1));
  }

  private get memory(): Map<Code | string, Footprint> {
    if (this.revision !== this.declarations.revision) this.known = new Map();
    this.revision = this.declarations.revision;
    return this.known;
  }

  private remembered(key: Code | string, start: (walk: EffectWalk) => void): Footprint {
    if (!this.memory.has(key)) {
      const walk = new EffectWalk(this);
      start(walk);
      this.memory.set(key, walk.total);
    }
    return this.memory.get(key)!;
  }

  private initialization(type: Code): Footprint {
    const walk = new EffectWalk(this, ownerOf(type.referent!).type);
    for (const each of initializersOf(type, true)) walk.enter(each);
    const { reads, writes } = walk.total;
    // An initializer is taken not to fail, unless it throws in so many words.
    const throws = initializersOf(type, true).some((each) =>
      within(each, isDeferred).some(({ kind }) => kind === "ThrowStatement"),
    );
    const outward = footprint(
      [...reads],
      [...writes].filter((place) => throws || place !== places.outcome),
    );
    const above = typeNamedBy(part(type, "superclassType"));
    if (above) addTo(outward, this.ofInitialization(above));
    return outward;
  }
}
