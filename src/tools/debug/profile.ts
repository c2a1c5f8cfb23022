import { join } from "node:path";
import * as z from "zod";
import { Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { guardPath } from "../../files/path-guard.js";
import { profileKinds, type ProfileKind, type RecordedStacks } from "../../run/jvm/recording.js";
import { samplesOf, type Profile } from "../../run/profile/profile.js";
import { ordinal, text } from "../kit/arguments.js";
import { defineTool, type ToolContext } from "../kit/define.js";
import { runsCode } from "../runs/kit.js";
import { profileAnswer, profileShape } from "../runs/profile-answer.js";

/** Makes a profile of stacks that were recorded outside our runs, by mapping them to the current sources. */
function fromStacks(
  { workspace, call }: ToolContext,
  kind: ProfileKind,
  recorded: RecordedStacks,
  subject: string,
): Promise<Profile> {
  return workspace.use("classes", call, async (view) => {
    return view.runs.profiles.keep(kind, samplesOf(recorded, kind, (await view.built()).code), subject);
  });
}

async function ofFile(daemon: ToolContext, file: string, kind: ProfileKind): Promise<Profile> {
  const { runs, config } = daemon;
  const recorded = await runs.profiles.read(
    join(config.root, guardPath(config.root, file)),
    file,
    kind,
    daemon.call.signal,
  );
  daemon.call.warnings.add(
    "out_of_date",
    "Lines are shown from today's sources, which may differ from those that were recorded.",
  );
  return fromStacks(daemon, kind, recorded, file);
}

function kept({ runs: { profiles } }: ToolContext, id: string): Profile {
  const profile = profiles.get(id);
  if (profile) return profile;
  const known =
    profiles.ids.length > 0 ? `It keeps ${profiles.ids.join(", ")}.` : "Give profile to java_test or java_run.";
  throw new Failure("invalid_arguments", `The daemon has no profile ${id}. ${known}`);
}

export const profile = defineTool({
  name: "java_profile",
  description:
    "The hottest methods and lines of a .jfr file, a running JVM or a run, or their change against an earlier profile.",
  needs: "nothing",
  ...runsCode,
  input: {
    file: text.optional(),
    pid: ordinal.optional(),
    runId: text.optional(),
    profile: z.enum(profileKinds).optional(),
    seconds: z.int().min(1).max(limits.recordingSeconds).optional().describe("For a running JVM; default 5"),
    compare: text.optional().describe("An earlier runId or .jfr file"),
  },
  output: z.object({ profile: profileShape }),
  run: async ({ file, pid, runId, profile: given, seconds = 5, compare }, daemon) => {
    const { runs } = daemon;
    if ([file, pid, runId].filter((each) => each !== undefined).length !== 1)
      throw new Failure("invalid_arguments", "Give one of file, pid and runId.");
    const live = pid ?? (runId === undefined || runs.profiles.get(runId) ? undefined : runs.get(runId).jvm?.pid);
    const done = runId === undefined || live ? undefined : kept(daemon, runId);
    const isFile = compare?.endsWith(".jfr");
    const kind = given ?? done?.kind ?? (compare && !isFile ? kept(daemon, compare).kind : "cpu");
    const earlier =
      compare === undefined ? undefined : isFile ? await ofFile(daemon, compare, kind) : kept(daemon, compare);
    const other = [done, earlier].find((each) => each && each.kind !== kind);
    if (other) throw new Failure("invalid_arguments", `${other.id} is a profile of ${other.kind}, not of ${kind}.`);
    const recorded = live && (await runs.profiles.record({ pid: live, kind, seconds }, daemon.call.signal));
    const now = recorded
      ? await fromStacks(daemon, kind, recorded, `process ${live}`)
      : (done ?? (await ofFile(daemon, file!, kind)));
    const { data, lines } = profileAnswer(now, earlier);
    return { data: () => ({ profile: data }), text: () => lines.join("\n") };
  },
});
