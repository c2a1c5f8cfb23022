import { posix } from "node:path";
import * as z from "zod";
import { limits } from "../../base/limits.js";
import { clip, count } from "../../base/words.js";
import { exceptionNamed, oneLine, watchedPlaceOf } from "../../java/runs/places.js";
import type { Hit, Watched } from "../../run/context/findings.js";
import type { Watch } from "../../run/context/place.js";
import type { Inspection, Run } from "../../run/context/run.js";
import { profileKinds } from "../../run/jvm/recording.js";
import type { Profile } from "../../run/profile/profile.js";
import type { ClassesView } from "../../session/view.js";
import { listOf, text } from "../kit/arguments.js";
import type { ToolArguments } from "../kit/define.js";
import { frameLines, frameShape, indented } from "./frames.js";
import { profileAnswer, profileShape } from "./profile-answer.js";

const watchShape = z.strictObject({
  at: text.describe("src/A.java:12, a method, or a field for its writes"),
  expressions: listOf(text)
    .refine((all) => all.length <= limits.watches, `at most ${limits.watches}`)
    .optional(),
  when: text.optional(),
  limit: z.int().min(1).max(limits.pageItems).optional(),
});

/** The options that inspect a running JVM. */
export const inspectionOptions = {
  watch: listOf(watchShape)
    .refine((all) => all.length <= limits.watches, `at most ${limits.watches}`)
    .optional()
    .describe("Record Java expressions each time, in place of print statements"),
  onThrow: z
    .union([z.boolean(), listOf(text)])
    .optional()
    .describe("Variables at a failure's throw, and at these exceptions"),
  profile: z.enum(profileKinds).optional(),
};

export async function inspectionOf(
  view: ClassesView,
  options: ToolArguments<typeof inspectionOptions>,
): Promise<Inspection> {
  const { watch = [], onThrow, profile } = options;
  const watches: Watch[] = [];
  for (const { at, expressions = [], when, limit = limits.defaultHits } of watch) {
    const given = [...new Set(expressions)].map((each) => ({ given: each, code: oneLine(each) }));
    watches.push({ place: await watchedPlaceOf(view, at), expressions: given, when: when && oneLine(when), limit });
  }
  const types: string[] = [];
  for (const name of Array.isArray(onThrow) ? onThrow : []) types.push(await exceptionNamed(view, name));
  return { watches, onThrow: onThrow ? [...new Set(types)] : undefined, profile };
}

const where = { thread: z.string(), test: z.string().optional() };

export const findingsShape = z.object({
  hits: z
    .array(
      z.object({
        at: z.string(),
        values: z.record(z.string(), z.string()),
        frames: z.array(frameShape).optional(),
        by: z.string().optional(),
        ...where,
      }),
    )
    .optional(),
  watches: z
    .array(
      z.object({
        at: z.string(),
        where: z.string().optional(),
        reached: z.number(),
        matched: z.number(),
        undecided: z.number(),
      }),
    )
    .optional(),
  throws: z.array(z.object({ exception: z.string(), frames: z.array(frameShape), ...where })).optional(),
  profile: profileShape.optional(),
});

function originOf({ test, thread }: { test: string | undefined; thread: string }): string {
  return `${test ? `in ${test}, ` : ""}thread ${JSON.stringify(clip(thread, 60))}`;
}

/** Where a field was written. The line of code is given the first time. */
function writerText({ frames, by }: Hit, told: Set<string>): string {
  if (!frames) return "";
  const [first, ...callers] = frames.map(({ path, line }) => `${posix.basename(path)}:${line}`);
  const code = !first || by || told.has(first) ? "" : (told.add(first), ` ${clip(frames[0]!.code, 80)}`);
  const places = [...(by ? [`by ${by}`] : []), ...(first ? [`${by ? "from" : "at"} ${first}${code}`] : [])];
  return `  ${[...places, ...callers.map((each) => `from ${each}`)].join(" ")}`;
}

function watchLines(watched: Watched, room: number): string[] {
  const { at, where, when, isField, hits, reached, matched, undecided, doubt } = watched;
  const told = new Set<string>();
  const total = Math.max(matched, hits.length);
  const counts = [
    total === 0 && reached === 0 && !isField ? "not reached" : count(total, isField ? "write" : "hit"),
    ...(when !== undefined && reached > 0 ? [isField ? `of ${reached}` : `in ${count(reached, "visit")}`] : []),
    ...(undecided > 0 ? [`(the condition threw in ${undecided}, first ${doubt})`] : []),
  ];
  const names = Object.keys(hits[0]?.values ?? {}).map((name) => clip(name.replace(/\s+/g, " "), 80));
  const rows = hits
    .map((hit, index) => [
      ...(index > 0 && originOf(hits[index - 1]!) === originOf(hit) ? [] : [` ${originOf(hit)}:`]),
      ...(names.length > 0 ? [`  ${Object.values(hit.values).join(" | ")}${writerText(hit, told)}`] : []),
    ])
    .filter((lines, index) => (room -= Buffer.byteLength(lines.join("\n")) + 1) > 0 || index === 0);
  return [
    `Watch ${at}${where ? `, ${where}` : ""}: ${counts.join(" ")}${rows.length < total ? `; the first ${rows.length}` : ""}`,
    ...(names.length > 0 ? [`  ${names.join(" | ")}`] : []),
    ...rows.flat(),
  ];
}

/** What a run's watches, `onThrow` and profile have found. */
export function findingsOf(
  run: Run,
  profile: Profile | undefined,
): { data: z.input<typeof findingsShape>; lines: string[] } {
  const { watched, throws, order } = run;
  const answer = profile && profileAnswer(profile);
  const isWatched = watched.length > 0;
  const named = order.onThrow ?? [];
  const told = new Set<string>();
  const room = (watched.some(({ hits }) => hits.length > limits.defaultHits) ? 3 : 1) * limits.defaultPageBytes;
  return {
    data: {
      hits: isWatched ? watched.flatMap(({ at, hits }) => hits.map((hit) => ({ at, ...hit }))) : undefined,
      watches: isWatched
        ? watched.map(({ at, where, reached, matched, undecided }) => ({ at, where, reached, matched, undecided }))
        : undefined,
      throws: named.length > 0 ? throws : undefined,
      profile: answer?.data,
    },
    lines: [
      ...watched.flatMap((each) => watchLines(each, room / watched.length)),
      ...(watched.some(({ isField }) => isField)
        ? ["Not seen: writes by a VarHandle, a field updater, Unsafe, clone or deserialization."]
        : []),
      ...throws.flatMap((each) => [
        `Thrown ${originOf(each)}: ${each.exception}`,
        indented(frameLines(each.frames, told).join("\n")),
      ]),
      ...(throws.length >= limits.namedThrows
        ? [`Only the first ${limits.namedThrows} of each type are recorded.`]
        : []),
      ...(named.length > 0 && throws.length === 0 ? [`No ${named.join(" or ")} reached the project's code.`] : []),
      ...(answer?.lines ?? []),
    ],
  };
}
