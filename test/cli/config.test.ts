import { readFileSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadConfig } from "../../dist/base/config.js";
import { defaultSettings, settingNames } from "../../dist/base/settings.js";
import { repository, scratch, write } from "../support/files.js";
import { lacksJunctions } from "../support/platform.js";
import { configFile, user } from "./support.js";

const emptyHome = scratch("home");
const load = ({ env = {}, ...rest } = {}) => loadConfig({ env: { JAVA_LSP_MCP_HOME: emptyHome, ...env }, ...rest });

describe("sources", () => {
  test("no file is needed", () => {
    expect(load()).toMatchObject({ root: process.cwd(), settings: { JAVA_LSP_MCP_PORT: 8092 }, file: undefined });
  });

  test("flag beats environment beats file", () => {
    const file = configFile({ JAVA_LSP_MCP_PORT: 1 });
    const port = (sources) => load({ file, ...sources }).settings.JAVA_LSP_MCP_PORT;
    expect(port({ env: { JAVA_LSP_MCP_PORT: "" }, flags: { JAVA_LSP_MCP_PORT: undefined } })).toBe(1);
    expect(port({ env: { JAVA_LSP_MCP_PORT: "2" } })).toBe(2);
    expect(port({ env: { JAVA_LSP_MCP_PORT: "2" }, flags: { JAVA_LSP_MCP_PORT: "0" } })).toBe(0);
  });

  test("JAVA_LSP_CONFIG_ENV chooses the file, which must then exist", () => {
    const home = write(scratch("home"), {
      "config.json": '{"JAVA_LSP_MCP_PORT": 1}',
      "config-ci.json": '{"JAVA_LSP_MCP_PORT": 2}',
    });
    const port = (name) =>
      load({ env: { JAVA_LSP_MCP_HOME: home, JAVA_LSP_CONFIG_ENV: name } }).settings.JAVA_LSP_MCP_PORT;
    expect([port(undefined), port("ci")]).toEqual([1, 2]);
    expect(() => port("prod")).toThrow("config-prod.json");
    expect(() => port("../ci")).toThrow("JAVA_LSP_CONFIG_ENV may hold only");
  });

  test("paths in a file start at its folder, and a bare program name stays", () => {
    const file = configFile({
      JDTLS_DATA_DIR: "data",
      JDTLS_HOME: "~/j",
      JAVA_EXECUTABLE: "java",
      JDTLS_COMMAND: "./j",
    });
    expect(load({ file }).settings).toMatchObject({
      JDTLS_DATA_DIR: join(dirname(file), "data"),
      JDTLS_HOME: join(homedir(), "j"),
      JAVA_EXECUTABLE: "java",
      JDTLS_COMMAND: join(dirname(file), "j"),
    });
  });

  test.skipIf(lacksJunctions())("the root is a real path, and must be a folder", () => {
    const real = write(scratch("root"), { file: "" });
    const link = join(scratch("link"), "link");
    symlinkSync(real, link, "junction");
    const root = (path) => load({ env: { JAVA_LSP_WORKSPACE_ROOT: path } }).root;
    expect(root(link)).toBe(real);
    for (const path of ["file", "gone", "file/below"]) expect(() => root(join(real, path))).toThrow("is not a folder");
  });
});

describe("values", () => {
  test.each([
    ["JAVA_LSP_MCP_PORT", " 9000 ", 9000],
    ["JAVA_LSP_MCP_READ_ONLY", "TRUE", true],
    ["JAVA_LSP_MCP_READ_ONLY", "0", false],
    ["JAVA_LSP_MCP_LOG_LEVEL", "DEBUG", "debug"],
    ["JDTLS_JVM_ARGS", `-Xmx2g  -Da="b c" '-Dp=C:\\x y'`, ["-Xmx2g", "-Da=b c", "-Dp=C:\\x y"]],
    ["JDTLS_SETTINGS", '{"java.maxConcurrentBuilds": 2}', { "java.maxConcurrentBuilds": 2 }],
  ])("%s=%s means the same in the environment and in a file", (name, text, value) => {
    expect(load({ env: { [name]: text } }).settings[name]).toEqual(value);
    expect(load({ file: configFile({ [name]: text }) }).settings[name]).toEqual(value);
    expect(load({ file: configFile({ [name]: value }) }).settings[name]).toEqual(value);
  });

  test.each([
    ["JAVA_LSP_MCP_PORT", 65536],
    ["JAVA_LSP_MCP_PORT", "80a"],
    ["JAVA_LSP_MCP_PORT", 1.5],
    ["JAVA_LSP_MCP_PORT", true],
    ["JAVA_LSP_MCP_READ_ONLY", "maybe"],
    ["JAVA_LSP_MCP_READ_ONLY", ["true"]],
    ["JAVA_LSP_MCP_TOKEN", "two words"],
    ["JDTLS_HOME", " "],
    ["JDTLS_JVM_ARGS", [1]],
    ["JDTLS_JVM_ARGS", '-Da="b c'],
    ["JDTLS_SETTINGS", "{"],
    ["JDTLS_SETTINGS", { maxConcurrentBuilds: 2 }],
  ])("%s = %j is refused by name", (name, value) => {
    const file = configFile({ [name]: value });
    expect(() => load({ file })).toThrow(`Bad setting in ${file}: ${name}: expected `);
  });
});

describe("the file", () => {
  test("a BOM, CRLF and tabs change nothing", () => {
    const file = configFile('\uFEFF{\r\n\t"JAVA_LSP_MCP_PORT":\t7\r\n}\r\n');
    expect(load({ file }).settings.JAVA_LSP_MCP_PORT).toBe(7);
  });

  test.each([
    ["empty", "", "as UTF-8 JSON"],
    ["Latin-1", Buffer.from('{"JDTLS_HOME": "é"}', "latin1"), "as UTF-8 JSON"],
    ["a list", "[]", "must hold one JSON object"],
    ["misspelt", '{"JAVA_LSP_MCP_PROT": 1}', 'unknown key "JAVA_LSP_MCP_PROT" (did you mean JAVA_LSP_MCP_PORT?)'],
    ["an inherited name", '{"constructor": 1}', 'unknown key "constructor"'],
  ])("one that is %s is refused", (_, content, message) => {
    expect(() => load({ file: configFile(content) })).toThrow(message);
  });

  test("a fault stops the start, and its message does not show the token", async () => {
    for (const content of ['{"JAVA_LSP_MCP_TOKEN": hunter2}', '{"JAVA_LSP_MCP_TOKEN": "hunter2 x"}']) {
      const file = configFile(content);
      const { code, stderr } = await user().run(["serve", "--config", file]);
      expect([code, stderr.includes(file), stderr.includes("hunter2")]).toEqual([1, true, false]);
    }
  });

  test("the example holds the defaults", () => {
    const { settings } = load({ file: join(repository, "config.example.json") });
    expect(settings).toEqual({ ...defaultSettings, JAVA_LSP_MCP_HOME: emptyHome });
  });

  test("the docs describe every setting", () => {
    const docs = readFileSync(join(repository, "docs/configuration.md"), "utf8");
    expect(settingNames.filter((name) => !docs.includes(`| \`${name}\``))).toEqual([]);
  });
});
