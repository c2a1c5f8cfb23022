// `@Profile`, `@Conditional`, and the annotations that are made of them, such as `@ConditionalOnProperty`.
import type { AnnotatedFact } from "../../../jdtls/declaration-facts.js";
import { profileCondition, type Condition } from "../model/conditions.js";
import { annotationText, textsOf } from "../model/merged.js";
import type { Program } from "../model/program.js";
import type { Setting } from "../model/settings.js";

export const context = "org.springframework.context.annotation";
const conditional = `${context}.Conditional`;

export function springConditions(program: Program, declaration: AnnotatedFact): Condition[] {
  return program.merged(declaration).flatMap((each) => {
    if (each.type === `${context}.Profile`) return profileCondition(annotationText(each), textsOf(each, "value"));
    const isOne = program.isMarked(each, conditional) || (each.type === conditional && each.depth === 0);
    if (!isOne) return [];
    // Without values, @ConditionalOnMissingBean means the bean's own type, so two of them are different conditions.
    const isAboutItself = /Bean$/.test(each.type) && Object.keys(each.values).length === 0;
    return { text: annotationText(each), ...(isAboutItself && { about: declaration }) };
  });
}

/** The profiles, with those that Spring Boot's `spring.profiles.include` and their groups add. */
export function withImpliedProfiles(given: string[], settings: Setting[]): string[] {
  const valuesOf = (wanted: string): string[] =>
    settings
      .filter(
        ({ key, profile }) => profile === undefined && key.replace(/\[\d+\]$/, "") === `spring.profiles.${wanted}`,
      )
      .flatMap(({ value }) => value.split(/[\s,]+/).filter(Boolean));
  const all = new Set([...given, ...valuesOf("include")]);
  // The default profile is active only while no other is.
  if (all.size > given.length && given.join() === "default") all.delete("default");
  for (const name of all) for (const member of valuesOf(`group.${name}`)) all.add(member);
  return [...all];
}
