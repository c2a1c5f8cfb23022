import { readdirSync } from "node:fs";
import { afterAll, beforeAll, expect } from "vitest";
import { startDaemon } from "../support/daemon.js";
import { project, read, snapshot, write } from "../support/files.js";

/** One daemon for a test file, whose tests each lay out the files that they need. */
export function sharedProject(options = {}) {
  const anchor = { "src/anchor/Anchor.java": "package anchor;\nclass Anchor {}\n" };
  const root = project(anchor);
  let daemon;
  beforeAll(async () => (daemon = await startDaemon(root, options)));
  afterAll(() => daemon.stop());

  return {
    root,
    /** Replaces the project. `a.B` stands for src/a/B.java, and gets its package line as its first line. */
    given(files) {
      write(root, Object.fromEntries(readdirSync(root).map((name) => [name, null])));
      const sources = Object.entries(files).map(([name, text]) =>
        /^[a-z.]+\.[A-Z]\w*$/.test(name)
          ? [pathOf(name), `package ${name.replace(/\.\w+$/, "")};\n${text}`]
          : [name, text],
      );
      write(root, { ...anchor, ...Object.fromEntries(sources) });
    },
    /** A source without its package line. */
    source: (name) => read(root, pathOf(name)).replace(/^package .*\r?\n/, ""),
    json: (tool, args = {}) => daemon.json(`java_${tool}`, args),
    text: (tool, args = {}) => daemon.text(`java_${tool}`, args),
    /** Applies a change that must be sound. */
    async apply(tool, args) {
      const result = await daemon.json(`java_${tool}`, { ...args, apply: true });
      expect(result).toMatchObject({ applied: true, newErrors: [] });
      return result;
    },
    /** The type and message with which a change is refused. The tree must be untouched. */
    async refusal(tool, args) {
      const before = snapshot(root);
      const { type, message } = await daemon.failure(`java_${tool}`, tool === "undo" ? args : { ...args, apply: true });
      expect(snapshot(root)).toEqual(before);
      return `${type}: ${message}`;
    },
  };
}

export function pathOf(name) {
  return `src/${name.replaceAll(".", "/")}.java`;
}
