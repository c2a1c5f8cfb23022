import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { extract } from "tar";
import { parseXml } from "@rgrove/parse-xml";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { outputOf } from "../../src/base/run-program.js";
import { configFile, user, withoutJvm } from "../cli/support.js";
import { newHome, places, startDaemon } from "../support/daemon.js";
import { commitAll, fixture, project, read, repository, scratch, snapshot, write } from "../support/files.js";
import { lacksJunctions } from "../support/platform.js";

const order = "src/main/java/com/acme/Order.java";
const root = commitAll(
  write(fixture("sample"), {
    "src/main/java/com/acme/web/Page.java":
      "package com.acme.web;\npublic class Page { public void show() { System.out.println(); } }\n",
    "src/main/java/com/acme/Pages.java":
      "package com.acme;\npublic class Pages { public static com.acme.web.Page home; }\n",
    "src/main/java/com/acme/domain/Cart.java":
      "package com.acme.domain;\nimport com.acme.Pages;\nclass Cart {\n  void f() { Pages.home.show(); } // Page\n}\n",
  }),
);
const installed = scratch("installed");
const packageFolder = join(installed, "node_modules/java-lsp-mcp");
const extensions = [
  join(import.meta.dirname, "sample-extension.mjs"),
  join(packageFolder, "examples/architecture-rule.js"),
];
const settings = { JAVA_LSP_MCP_EXTENSIONS: JSON.stringify(extensions) };
const someone = user(newHome(), settings);
let daemon;

/** The daemon runs from the package as npm packs it, with the checkout's dependencies. */
beforeAll(async () => {
  const copy = scratch("packed");
  const manifest = JSON.parse(read(repository, "package.json"));
  const names = new Set(manifest.files.map((path) => path.split("/")[0]));
  for (const name of names) cpSync(join(repository, name), join(copy, name), { recursive: true });
  // npm would run `prepare`, which rewrites dist/ under the other tests.
  write(copy, { "package.json": JSON.stringify({ ...manifest, scripts: {} }) });
  const tarball = (await outputOf("npm", ["pack", "--silent"], { cwd: copy })).trim().split("\n").at(-1);
  mkdirSync(packageFolder, { recursive: true });
  await extract({ file: join(copy, tarball), cwd: packageFolder, strip: 1 });
  if (!lacksJunctions()) symlinkSync(join(repository, "node_modules"), join(packageFolder, "node_modules"), "junction");
  daemon = await startDaemon(root, { home: someone.home, env: settings, program: join(packageFolder, "dist/main.js") });
});
afterAll(() => daemon.stop());

describe("extensions", () => {
  test("a tool is validated, calls ours, and sees the disk as it is", async () => {
    expect(await daemon.json("count_uses", { symbol: "Order#total", times: "2" })).toEqual({ uses: 6 });
    write(root, {
      "src/main/java/com/acme/More.java": "package com.acme;\nclass More { long n(Order o) { return o.total(); } }\n",
    });
    expect(await daemon.text("count_uses", { symbol: "Order#total" })).toBe('{"uses":4}');
    write(root, { "src/main/java/com/acme/More.java": null });
    const refusal = (message) => ({ type: "invalid_arguments", message: expect.stringContaining(message) });
    expect(await daemon.failure("count_uses", {})).toEqual(refusal("symbol: required"));
    expect(await daemon.failure("count_uses", { symbol: "Order", times: 13 })).toEqual(refusal("times: unlucky"));
    expect(await daemon.failure("count_uses", { symbol: "Ordr" })).toMatchObject({
      type: "symbol_not_found",
      near: expect.any(Array),
    });
  });

  test("a list is paged, and a warning passes through a caller", async () => {
    expect(await daemon.json("numbers", { offset: 118 })).toMatchObject({
      items: [118, 119],
      totalItems: 120,
      nextOffset: null,
    });
    expect(await daemon.text("numbers", { limit: 1 })).toBe(
      "Warning: Not all of them.\nnumbers: 120 items\nnumber 0\n119 more: offset=1",
    );
    expect((await daemon.json("relay", { tool: "numbers", args: {} })).warnings).toEqual(["Not all of them."]);
  });

  test("tools, resources and prompts are added, replaced and removed", async () => {
    const names = async (query) => (await daemon.rpc("tools/list", {}, query)).tools.map(({ name }) => name);
    expect(await names()).not.toContain("java_safe_delete");
    expect(await names("?tools=verdict")).toEqual([
      "java_diagnostics",
      "java_classpath",
      "java_dependencies",
      "java_status",
      "java_restart",
    ]);
    expect(await names("?tools=extensions")).toContain("count_uses");
    expect(await daemon.json("java_hover", { symbol: "Order#total" })).toMatchObject({
      note: "wrapped",
      symbol: "com.acme.Order#total()",
    });
    const changes = [{ tool: "java_safe_delete", arguments: { symbol: "Cart" } }];
    expect((await daemon.failure("java_batch", { changes })).message).toContain("a batch takes java_rename");
    expect((await daemon.rpc("resources/list")).resources.map(({ uri }) => uri)).toEqual(["java://status"]);
    expect((await daemon.rpc("resources/read", { uri: "team://uses/Order%23total" })).contents[0].text).toBe("3");
    expect((await daemon.rpc("prompts/list")).prompts.map(({ name }) => name)).toEqual([
      "fix_compile_errors",
      "review",
    ]);
    const { messages } = await daemon.rpc("prompts/get", { name: "review", arguments: { who: "Ada" } });
    expect(messages[0].content.text).toBe("Review for Ada");
    await expect(daemon.rpc("prompts/get", { name: "review" })).rejects.toThrow("who: required");
  });

  test("a change is compiled, checked, previewed, applied and undone", async () => {
    const before = snapshot(join(root, "src"));
    const comment = { file: order, from: "public class Order", to: "/* ours */ public class Order" };
    expect(await daemon.json("replace_text", comment)).toMatchObject({ applied: false, files: [order], newErrors: [] });
    const breaking = { file: order, from: "total()", to: "sum()", apply: true };
    expect((await daemon.failure("replace_text", breaking)).type).toBe("would_break_build");
    const altering = {
      file: "src/main/java/com/acme/domain/Cart.java",
      from: "Pages.home.show();",
      to: "",
      apply: true,
    };
    expect(await daemon.failure("replace_text", altering)).toMatchObject({
      type: "refused",
      hazards: [expect.any(String)],
    });
    expect((await daemon.failure("replace_text", { ...comment, file: "../A.java" })).type).toBe(
      "path_outside_workspace",
    );
    expect(snapshot(join(root, "src"))).toEqual(before);
    const { changeId } = await daemon.json("replace_text", { ...comment, apply: true });
    expect(read(root, order)).toContain("/* ours */");
    await daemon.json("java_undo", { changeId });
    expect(snapshot(join(root, "src"))).toEqual(before);
    expect((await daemon.failure("replace_text", { ...comment, meddle: true, apply: true })).type).toBe("conflict");
    expect(read(root, order)).toMatch(/^(?!.*ours \*\/).*meanwhile\n$/s);
  });

  test.each([
    ["throws", "extension_failed", "failed at sample-extension.mjs:"],
    ["exits", "extension_failed", "exited with code 3"],
    ["late", "extension_failed", "Cannot read properties of null"],
    ["recurses", "busy", "calls of extensions"],
    ["writes", "read_only", "may only read and preview"],
  ])("a tool that %s fails its own call", async (how, type, message) => {
    expect(await daemon.failure("misbehave", { how })).toEqual({ type, message: expect.stringContaining(message) });
    expect(await daemon.json("count_uses", { symbol: "Order#total" })).toEqual({ uses: 3 });
  });

  test("a tool that spins holds up no other, and ends with its call", async () => {
    const params = { name: "misbehave", arguments: { how: "spins" }, _meta: { progressToken: 1 } };
    const giveUp = new AbortController();
    const options = { headers: { accept: "text/event-stream" }, signal: giveUp.signal };
    const response = await daemon.post({ jsonrpc: "2.0", id: 1, method: "tools/call", params }, options);
    expect(Buffer.from((await response.body.getReader().read()).value).toString()).toContain("spinning");
    expect(await daemon.json("count_uses", { symbol: "Order#total" })).toEqual({ uses: 3 });
    giveUp.abort();
    await expect.poll(() => daemon.output.stderr, { timeout: 60_000 }).toMatch(/"tool":"misbehave".*"cancelled"/);
  });

  test.skipIf(lacksJunctions())(
    "the example finds a use of a class that is never named, and is typed by the package",
    async () => {
      const found = await daemon.json("forbidden_uses", { from: "com.acme.domain", to: "com.acme.web" });
      expect(places(found)).toEqual(["src/main/java/com/acme/domain/Cart.java:4"]);
      expect(await daemon.json("forbidden_uses", { from: "com.acme.web", to: "com.acme.domain" })).toMatchObject({
        totalItems: 0,
      });
      expect(
        (await daemon.failure("forbidden_uses", { from: "com.acme.domian", to: "com.acme.web" })).message,
      ).toContain("nothing in com.acme.domian");
      const wrong = `import type { Extension } from "java-lsp-mcp";
      export default (({ addTool, z }) => addTool({ name: "a", description: "b", input: { n: z.number() }, run: ({ n }) => n.length })) satisfies Extension;`;
      write(installed, { "rule.mjs": read(packageFolder, "examples/architecture-rule.js"), "wrong.mts": wrong });
      const options = "--noEmit --strict --allowJs --skipLibCheck --module nodenext rule.mjs wrong.mts".split(" ");
      const { stdout } = spawnSync(
        process.execPath,
        [join(repository, "node_modules/typescript/bin/tsc"), ...options],
        {
          cwd: installed,
          encoding: "utf8",
        },
      );
      expect(stdout).toContain("Property 'length' does not exist on type 'number'");
      expect(stdout).not.toContain("rule.mjs");
    },
  );

  test.each([
    ["is missing", undefined, "Cannot find module"],
    ["does not parse", "export default (", "Unexpected end of input"],
    ["exports no function", "export const a = 1;", "its default export is no function"],
    ["misuses the API", "export default ({ addTool }) => addTool({ name: 'a b' });", "addTool: name: expected"],
    ["removes what is not there", "export default (api) => api.removeTool('java_nope');", "there is no java_nope"],
  ])("a module that %s stops the start, and is named", async (_, text, cause) => {
    const config = configFile({ JAVA_LSP_MCP_EXTENSIONS: ["mine.mjs"] });
    if (text) write(join(config, ".."), { "mine.mjs": text });
    const { code, stderr } = await user(undefined, withoutJvm).run([
      "serve",
      project({}),
      "--port",
      "0",
      "--config",
      config,
    ]);
    expect([code, stderr]).toEqual([1, expect.stringContaining(`${join(config, "../mine.mjs")} did not load`)]);
    expect(stderr).toContain(cause);
  });
});

describe("scripts", () => {
  const junit = join(scratch("report"), "new/report.xml");
  const run = (steps) =>
    someone.run(["script", configFile(Array.isArray(steps) ? { steps } : steps), "--root", root, "--junit", junit]);
  const totals = () => parseXml(read(junit, "")).root.attributes;
  const uses = (expected) => ({ tool: "java_references", arguments: { symbol: "Order#total" }, expect: expected });

  test("the example holds, also as Windows saves it", async () => {
    const text = `\uFEFF${read(repository, "examples/rules.json").replaceAll("\n", "\r\n")}`;
    const { code, stdout } = await run(text);
    expect([code, stdout.match(/^ok /gm).length]).toEqual([0, 4]);
    expect(totals()).toMatchObject({ tests: "4", failures: "0", errors: "0" });
  });

  test("a failure says what differs, and holds back changes and the steps that need its values", async () => {
    const { code, stdout } = await run([
      { name: "<none> & \u0007", ...uses({ totalItems: 0 }), save: { file: "items[0].path" } },
      { tool: "java_document_symbols", arguments: { file: "${file}" } },
      { tool: "java_rename", arguments: { symbol: "Order#total", newName: "sum", apply: true } },
      { tool: "hover", arguments: { symbol: "Nothing" }, expect: { error: { type: "symbol_not_found" } } },
      { tool: "numbers", expect: { items: [119, 0] }, allowWarnings: true },
    ]);
    expect([code, stdout.match(/^\w+/gm)]).toEqual([1, ["FAIL", "skip", "skip", "ok", "ok"]]);
    expect(stdout).toContain("totalItems: expected 0, got 3\n       src/main/java/com/acme/Invoice.java:15 ");
    expect(totals()).toMatchObject({ tests: "5", failures: "1", skipped: "2" });
    expect(read(root, order)).toContain("total()");
  });

  test.each([
    [[{ tool: "numbers", expect: { totalItems: 120 } }], "may be incomplete"],
    [[{ tool: "java_references", arguments: { symbl: "Order" } }], "unknown argument symbl"],
    [[{ tool: "java_refrences" }], "Did you mean java_references"],
    [[{ ...uses({}), expct: {} }], "expct"],
    [[uses({ totalItems: "${n}" })], "no earlier step saves n"],
    [[uses({ totalItems: { $gt: 1 } })], "$gt is none of"],
    [[], "steps: Too small"],
    ["{", "Cannot read"],
  ])("what cannot be told exits with 2 (%#)", async (steps, cause) => {
    const { code, stdout, stderr } = await run(steps);
    expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(cause)]);
    expect(totals()).toMatchObject({ errors: "1" });
  });
});

test("check prints SARIF and GitHub annotations", async () => {
  const path = "src/main/java/com/acme/a,b c/Bad.java";
  write(root, { [path]: "class Bad { Gone field; }\n" });
  onTestFinished(() => void write(root, { [path]: null }));
  const github = await someone.run(["check", root, "--format", "github"]);
  expect([github.code, github.stdout]).toEqual([
    1,
    expect.stringMatching(
      /^::error file=src\/main\/java\/com\/acme\/a%2Cb c\/Bad.java,line=1,endLine=1,col=13,endColumn=17::cannot find symbol.*Gone.*\n$/m,
    ),
  ]);
  const [{ results }] = JSON.parse((await someone.run(["check", root, "--format", "sarif"])).stdout).runs;
  const region = { startLine: 1, startColumn: 13, endLine: 1, endColumn: 17 };
  const artifactLocation = { uri: "src/main/java/com/acme/a%2Cb%20c/Bad.java" };
  expect(results).toMatchObject([{ level: "error", locations: [{ physicalLocation: { artifactLocation, region } }] }]);
  const failed = await someone.run(["check", join(root, "missing"), "--format", "sarif"]);
  expect([failed.code, JSON.parse(failed.stdout).runs[0].invocations[0].executionSuccessful]).toEqual([2, false]);
});
