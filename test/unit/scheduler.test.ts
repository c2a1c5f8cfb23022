import { expect, onTestFinished, test, vi } from "vitest";
import { Failure } from "../../src/base/errors.js";
import { limits } from "../../src/base/limits.js";
import { Warnings } from "../../src/base/warnings.js";
import { Interrupted } from "../../src/jdtls/client.js";
import { hasReached, Retry } from "../../src/session/needs.js";
import { Scheduler } from "../../src/session/scheduler.js";

const [question, change] = [{ stage: "index" }, { stage: "index", compile: "errors", isChange: true }];

function gate() {
  let open;
  const promise = new Promise((resolve) => (open = resolve));
  return Object.assign(promise, { open });
}

/** Lets all that can go on without a timer do so. */
const settled = () => new Promise(setImmediate);

function newCall() {
  const ending = new AbortController();
  return { signal: ending.signal, cancel: (reason) => ending.abort(reason), progress() {}, warnings: new Warnings() };
}

/** A scheduler over a made-up session, whose `edits` are synced into `synced`. */
function setUp(stage = "index", waitMs = 60_000) {
  let advanced = gate();
  const session = {
    stage,
    edits: 0,
    synced: 0,
    javac: undefined,
    requireCurrent() {},
    isBehind: () => session.edits > session.synced,
    catchUp: async () => void (session.synced = session.edits),
    compileFor: () => session.javac,
  };
  const sessionAt = async (wanted) => {
    while (!hasReached(session.stage, wanted)) await advanced;
    return session;
  };
  const scheduler = new Scheduler({ sessionAt, waitMs, compilePhase: () => "compiling", onCallsChanged() {} });
  const advance = (next) => {
    session.stage = next;
    advanced.open();
    advanced = gate();
  };
  return { session, scheduler, advance, run: (needs, job, call = newCall()) => scheduler.run(call, needs, job) };
}

test("a job runs once, when the start has reached the stage that it needs", async () => {
  const [{ run, advance }, seen] = [setUp("model"), []];
  const calls = ["index", "bindings", "model"].map((stage) =>
    run({ stage }, async (at) => seen.push([stage, at.stage])),
  );
  for (const stage of ["bindings", "index"]) await settled().then(() => advance(stage));
  await Promise.all(calls);
  expect(seen).toEqual(["model", "bindings", "index"].map((stage) => [stage, stage]));
});

test("a job waits for a later stage if its sync leaves jdtls behind", async () => {
  const { run, session, advance } = setUp("bindings");
  Object.assign(session, { edits: 1, catchUp: async () => Object.assign(session, { synced: 1, stage: "model" }) });
  const call = run({ stage: "bindings" }, async ({ stage }) => stage);
  await settled().then(() => advance("index"));
  expect(await call).toBe("index");
});

test("a call that waits for javac holds no lock, and its job runs once, on the newest files", async () => {
  const [{ run, session }, seen] = [setUp(), []];
  const javac = (session.javac = gate());
  const compiling = run({ stage: "model", compile: "classes" }, async ({ synced }) => seen.push(synced));
  await settled();
  session.edits = 1;
  expect(await run(question, async ({ synced }) => synced)).toBe(1);
  expect(seen).toEqual([]);
  session.javac = undefined;
  javac.open();
  await compiling;
  expect(seen).toEqual([1]);
});

test("a compile that never catches up with the edits does not keep a job from running", async () => {
  const { run, session } = setUp();
  session.javac = Promise.resolve();
  expect(await run({ stage: "model", compile: "errors" }, async () => "ran")).toBe("ran");
});

test("questions and errors are answered beside a change, while class files and other changes wait", async () => {
  const [{ run }, end, order] = [setUp(), gate(), []];
  const noting = (name) => async () => order.push(name);
  const calls = [
    run(change, () => end.then(noting("change"))),
    run({ stage: "model", compile: "classes" }, noting("classes")),
    run(change, noting("next change")),
  ];
  await run(question, noting("question"));
  await run({ stage: "model", compile: "errors" }, noting("errors"));
  end.open();
  await Promise.all(calls);
  expect(order).toEqual(["question", "errors", "change", "classes", "next change"]);
});

test("a change that takes the mirror gets it before a waiting sync, and questions go on once it shares it", async () => {
  const [{ run, session }, order] = [setUp(), []];
  const [begin, end] = [gate(), gate()];
  const changing = run(change, async (_, __, hold) => {
    await begin;
    await hold.upgrade();
    order.push(["took", session.synced, hold.isWanted()]);
    session.edits = 0;
    hold.share();
    await end;
  });
  await settled();
  session.edits = 1;
  const syncing = run(question, async () => order.push("answered"));
  await settled().then(begin.open).then(settled).then(end.open);
  await Promise.all([changing, syncing]);
  expect(order).toEqual([["took", 0, true], "answered"]);
});

test("a slow job makes way for a sync three times, and then keeps its lock", async () => {
  const [{ run, session }, seen, others] = [setUp(), [], []];
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  await run(question, async ({ synced }, { signal }) => {
    seen.push(synced);
    session.edits++;
    others.push(run(question, async () => undefined));
    await settled();
    vi.advanceTimersByTime(1000);
    signal.throwIfAborted();
  });
  await Promise.all(others);
  expect(seen).toEqual([0, 1, 2, 3]);
});

test("a Retry waits for its work or stage, and drops the warnings of the attempt", async () => {
  const [{ run, advance }, work, call, seen] = [setUp("model"), gate(), newCall(), []];
  const job = async ({ stage }, { warnings }) => {
    seen.push(stage);
    warnings.add("out_of_date", `attempt ${seen.length}`);
    if (seen.length < 3) throw new Retry("not yet", seen.length === 1 ? work : "index");
  };
  const running = run({ stage: "model" }, job, call);
  await settled();
  expect(seen).toEqual(["model"]);
  work.open();
  await settled().then(() => advance("index"));
  await running;
  expect([seen, [...call.warnings].map(({ message }) => message)]).toEqual([
    ["model", "model", "index"],
    ["attempt 3"],
  ]);
});

test.each([
  [new Interrupted("crashed"), 2],
  [new Failure("refused", "no"), 1],
])("%s ends a call after %i attempts", async (error, expected) => {
  const { run, scheduler } = setUp();
  let attempts = 0;
  await expect(run(change, () => (attempts++, Promise.reject(error)))).rejects.toBe(error);
  expect([attempts, scheduler.activeCalls, await run(change, async () => "free")]).toEqual([expected, 0, "free"]);
});

test("a cancelled call ends at once, but its lock is held until its job has ended", async () => {
  const [{ run }, call, end, order] = [setUp(), newCall(), gate(), []];
  const cancelled = run(change, () => end.then(() => order.push("first")), call);
  await settled();
  call.cancel(new Failure("cancelled", "gave up"));
  await expect(cancelled).rejects.toThrow("gave up");
  const next = run(change, async () => order.push("second"));
  await settled().then(end.open);
  await next;
  expect(order).toEqual(["first", "second"]);
});

test("a call stops waiting for a build tool that runs again, and its job never runs", async () => {
  const [{ run, session }, tool, seen] = [setUp("index", 1), gate(), []];
  Object.assign(session, { edits: 1, importPhase: "running Maven", catchUp: () => tool });
  await expect(run(change, async () => seen.push("ran"))).rejects.toMatchObject({ type: "initializing" });
  tool.open();
  await settled();
  expect(seen).toEqual([]);
});

test("a call past the limit is refused", async () => {
  const [{ run }, end] = [setUp(), gate()];
  const calls = Array.from({ length: limits.waitingCalls }, () => run(question, () => end));
  await expect(run(question, async () => "ran")).rejects.toMatchObject({ type: "busy" });
  end.open();
  await Promise.all(calls);
});
