import { groupBy } from "../../../base/collections.js";
import { clip, some } from "../../../base/words.js";
import { isMethodReference, isObject, part, type Code, type Referent } from "../../flow/code.js";
import type { TraceEvent } from "../../flow/machine.js";
import { placeText } from "../../symbols/identifiers.js";
import { textOf } from "../../symbols/source.js";

export function quoted(code: Code): string {
  return `\`${clip(textOf(code).replace(/\s+/g, " "), 70)}\` at ${placeText(code)}`;
}

/** The likely cause of a difference in a member whose method references change. */
export function referenceDifference(
  before: Code[],
  after: Code[],
  isReshaped: (method: Referent | undefined) => boolean,
): string | undefined {
  const misordered = after.filter(
    (each) => isMethodReference(each) && isReshaped(each.referent) !== isReshaped(each.called),
  );
  if (misordered.length > 0)
    return `The method reference at ${some([...new Set(misordered.map(placeText))])} would get its arguments in the wrong places.`;
  const [old, now] = [before, after].map((all) =>
    all.filter((each) => isMethodReference(each) && isObject(part(each, "expression"))),
  ) as [Code[], Code[]];
  const lacking = (one: Code[], other: Code[]): Code | undefined =>
    one.length > other.length ? one.find((each) => !other.map(textOf).includes(textOf(each))) : undefined;
  const [gained, lost] = [lacking(now, old), lacking(old, now)];
  if (gained) return `${quoted(gained)} would work out its receiver once and at once, and throw there if it is null.`;
  return (
    lost && `${quoted(lost)} would work out its receiver at each call, and no longer once and with a check for null.`
  );
}

const isFailure = ({ action }: TraceEvent): boolean => action === "fail";

/** Words for the first way in which two traces of a member differ. Places are those of the code before, where it has one. */
export function firstDifference(member: Code, before: TraceEvent[], after: TraceEvent[]): string {
  const [old, now] = [before, after].map((events) => events.filter((each) => !isFailure(each))) as [
    TraceEvent[],
    TraceEvent[],
  ];
  const counted = differentCounts(old, now);
  if (counted) return counted;
  for (const [index, step] of old.entries()) {
    const other = now[index]!;
    const earlier = step.action !== other.action && old.slice(index).find(({ action }) => action === other.action);
    if (earlier) return `${quoted(earlier.code)} would run before ${quoted(step.code)}, and now runs after it.`;
    if (step.path !== other.path) {
      const failure = differentFailure(before.slice(0, before.indexOf(step)), after.slice(0, after.indexOf(other)));
      return failure ?? `The condition under which ${quoted(step.code)} runs may turn out otherwise.`;
    }
    if (step.operands.join() === other.operands.join()) continue;
    if (step.action === "lock") return `${quoted(step.code)} would hold another lock.`;
    const causes = "one is worked out at another time, more or less often, in another type or in another grouping";
    return `${quoted(step.code)} may get other values: ${causes}.`;
  }
  return differentFailure(before, after) ?? `${quoted(part(member, "name") ?? member)} may do something else.`;
}

function differentCounts(before: TraceEvent[], after: TraceEvent[]): string | undefined {
  const [old, now] = [before, after].map((steps) => groupBy(steps, ({ action }) => action));
  for (const action of new Set([...old!.keys(), ...now!.keys()])) {
    const [had = [], has = []] = [old!.get(action), now!.get(action)];
    if (had.length === has.length) continue;
    const { code } = had.at(-1) ?? has[0]!;
    const isLost = had.length > has.length;
    if (action === "lock") return `The lock of ${quoted(code)} would ${isLost ? "not be" : "newly be"} held.`;
    if (action === "watch for changes")
      return `${quoted(code)} may change during the loop, which an enhanced for does not allow.`;
    if (action === "suppress")
      return `An exception from closing ${quoted(code)} would be suppressed if the block throws too.`;
    if (action.startsWith("initialize"))
      return `${quoted(code)} would ${isLost ? "no longer" : "newly"} initialize its class, and it matters when that happens.`;
    if (had.length === 0) return `${quoted(code)} would newly run.`;
    return `${quoted(code)} would ${has.length === 0 ? "no longer run" : isLost ? "run less often" : "run more often"}.`;
  }
  for (const [action, had] of old!) {
    const moved = had.find(({ blocks }, index) => blocks !== now!.get(action)![index]!.blocks);
    if (moved) return `${quoted(moved.code)} would run at another time, or under other conditions.`;
  }
  return undefined;
}

function differentFailure(before: TraceEvent[], after: TraceEvent[]): string | undefined {
  const [old, now] = [before.filter(isFailure), after.filter(isFailure)];
  const lacking = (one: TraceEvent[], other: TraceEvent[]): TraceEvent | undefined =>
    one.find(({ path, last }) => !other.some((each) => each.path === path && each.last === last));
  const [lost, gained] = [lacking(old, now), lacking(now, old)];
  // A failure that comes earlier alters the conditions of all later ones.
  const isEarlier = gained && lost && now.indexOf(gained) <= old.indexOf(lost);
  const moved = isEarlier ? old.find(({ code }) => textOf(code) === textOf(gained.code)) : undefined;
  const changed = moved ?? lost ?? gained;
  if (!changed) return undefined;
  const isIn = (events: TraceEvent[]): boolean =>
    events.some(({ code, operands }) => operands[0] === changed.operands[0] || textOf(code) === textOf(changed.code));
  if (!isIn(now)) return `${quoted(changed.code)} can throw today, and would no longer.`;
  return `${quoted(changed.code)} can throw, and would run under other conditions or at another time.`;
}
