/**
 * Answers the hooks of coding agents. For each agent's session it keeps the compile errors that the project had when the
 * session began, and those that the agent has been told of. After an edit, the agent hears only of errors that are in
 * neither list. An event never waits for an import: its compile goes on in the background, and a later event reports it.
 */
import { LRUCache } from "lru-cache";
import { settlesWithin } from "../base/abort.js";
import type { AgentEvent, AgentReply } from "../base/agent-event.js";
import { asFailure } from "../base/errors.js";
import { hashOfJson } from "../base/hash.js";
import { clip, count } from "../base/words.js";
import { compareProblems, type Problem } from "../compile/problem.js";
import { diagnose } from "../java/build/diagnostics.js";
import { newCall } from "../session/state/call.js";
import type { Workspace } from "../session/workspace.js";
import { lineNumber } from "./kit/shapes.js";

/** A warning or a failure. Each kind is told once, since its message may vary with every edit. */
interface Doubt {
  code: string;
  message: string;
}

/** The project at one moment. */
interface Check {
  /** The errors that the project's own build is sure to have, now and at the daemon's first compile. */
  errors: Problem[];
  firstErrors: Problem[];
  /** Why the list may be incomplete. */
  doubts: Doubt[];
  /** A digest of all files, if it was asked for. */
  files?: string;
}

interface AgentSession {
  /** The errors that do not count as new. Undefined until the first check has ended. */
  old?: Problem[];
  /** Whether the agent has used a tool or ended a turn. */
  hasActed: boolean;
  /** By agent. */
  told: Map<string, { errors: Problem[]; doubts: Set<string> }>;
  /** The errors for which the agent has been sent back to work. */
  sentBack: Problem[];
  /** The digest of the files at the end of the last turn. */
  files?: string;
}

const shownErrors = 5;
/** How long an event waits for javac. The wait is short until the project has been compiled once. */
const [compileWaitMs, firstCompileWaitMs] = [20_000, 3000];

export class AgentSessions {
  private readonly sessions = new LRUCache<string, AgentSession>({ max: 100 });
  /** The checks that are under way. */
  private checking = 0;
  private hasChecked = false;

  constructor(private readonly workspace: Workspace) {}

  async answer({ kind, session: id, agent }: AgentEvent): Promise<AgentReply> {
    const isKnown = this.sessions.has(id);
    const session: AgentSession = this.sessions.get(id) ?? { hasActed: false, told: new Map(), sentBack: [] };
    session.hasActed ||= kind !== "start";
    this.sessions.set(id, session);
    if (!isKnown) this.begin(session);
    // After a start, as after a compaction, the agent remembers nothing that it was told.
    if (kind === "start") session.told.delete(agent);
    // While an import lasts, the checks of many events must not pile up.
    if (kind === "start" || (this.isImporting && this.checking > 1)) return {};
    const now = await this.unlessSlow(this.check(kind === "stop"));
    if (!now || !session.old) return {};
    const { added } = compareProblems(session.old, now.errors);
    return kind === "edit" ? afterEdit(session, agent, added, now.doubts) : beforeStop(session, added, now.files);
  }

  /** Finds out, in the background, which errors were there before the session's first edit. */
  private begin(session: AgentSession): void {
    const isAtStart = !session.hasActed;
    // The daemon began after an edit, so it cannot tell that edit's errors from older ones.
    if (!isAtStart && !this.workspace.hasBaseline) session.old = [];
    void this.check(true).then(({ errors, firstErrors, files }) => {
      // A slow check may have seen the agent's edits, which the daemon's first compile has not.
      session.old ??= session.hasActed ? firstErrors : errors;
      if (!session.hasActed) session.files = files;
      if (isAtStart && files) this.prepareTests();
    });
  }

  /** Asks the build tool how it runs the tests, so that the first test run need not. That runs none of the tests. */
  private prepareTests(): void {
    const { workspace } = this;
    if (workspace.config.settings.JAVA_LSP_MCP_READ_ONLY) return;
    workspace
      .use("classes", newCall(), (view) => view.runnable())
      .catch((error: unknown) => workspace.log.debug({ err: error }, "could not prepare the tests"));
  }

  private get isImporting(): boolean {
    const { session, supervisor } = this.workspace;
    return session ? session.importPhase !== undefined : supervisor.state === "starting";
  }

  private async unlessSlow(check: Promise<Check>): Promise<Check | undefined> {
    const deadline = Date.now() + (this.hasChecked ? compileWaitMs : firstCompileWaitMs);
    while (!(await settlesWithin(check, 200))) if (this.isImporting || Date.now() > deadline) return undefined;
    return check;
  }

  private async check(withDigest: boolean): Promise<Check> {
    const call = newCall();
    const isCertain = ({ severity, cause }: Problem): boolean => severity === "error" && cause === undefined;
    this.checking++;
    try {
      return await this.workspace.use("errors", call, async (view) => {
        const { problems } = await diagnose(view, { file: undefined, severity: "error", onlyNew: false });
        const firstErrors = (await view.baseline()).problems.filter(isCertain);
        this.hasChecked = true;
        const written = withDigest ? [...view.files].filter(([, { generated }]) => !generated) : [];
        return {
          errors: problems.filter(isCertain),
          firstErrors,
          doubts: [...call.warnings].filter(({ code }) => code !== "out_of_date"),
          files: hashOfJson(written.map(([path, { hash }]) => `${path} ${hash}`).sort()),
        };
      });
    } catch (error) {
      const { type, message } = asFailure(error);
      return type === "initializing"
        ? await this.check(withDigest)
        : { errors: [], firstErrors: [], doubts: [{ code: type, message }] };
    } finally {
      this.checking--;
    }
  }
}

function afterEdit(session: AgentSession, agent: string, errors: Problem[], doubts: Doubt[]): AgentReply {
  const told = session.told.get(agent) ?? { errors: [], doubts: new Set<string>() };
  const { added } = compareProblems(told.errors, errors);
  const untold = doubts.filter(({ code }) => !told.doubts.has(code));
  session.told.set(agent, { errors, doubts: new Set([...told.doubts, ...doubts.map(({ code }) => code)]) });
  const earlier = errors.length > added.length ? `, beside ${errors.length - added.length} from before` : "";
  const lines = [
    ...(added.length > 0 ? errorLines(`${count(added.length, "new Java compile error")}${earlier}:`, added) : []),
    ...untold
      .slice(0, 3)
      .map(({ message }) => `The check for Java compile errors may miss some: ${clip(message, 400)}`),
  ];
  return lines.length > 0 ? { text: lines.join("\n") } : {};
}

function beforeStop(session: AgentSession, errors: Problem[], files: string | undefined): AgentReply {
  const isUnheard = compareProblems(session.sentBack, errors).added.length > 0;
  const hasChanged = files !== undefined && files !== session.files;
  Object.assign(session, { sentBack: errors, files });
  if (!isUnheard) return { isWorthTesting: errors.length === 0 && hasChanged };
  const heading = `The project has ${count(errors.length, "new Java compile error")}. Fix that, or say why it stays:`;
  return { text: errorLines(heading, errors).join("\n") };
}

function errorLines(heading: string, errors: Problem[]): string[] {
  const lines = errors
    .slice(0, shownErrors)
    .map((error) => `${error.path}:${lineNumber(error)}: ${clip(error.message.replace(/\s+/g, " "), 250)}`);
  const more =
    errors.length > shownErrors ? [`and ${errors.length - shownErrors} more; java_diagnostics lists them.`] : [];
  return [heading, ...lines, ...more];
}
