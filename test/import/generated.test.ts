import { afterAll, beforeAll, expect, test } from "vitest";
import { startDaemon } from "../support/daemon.js";
import { edit, fixture, snapshot, write } from "../support/files.js";
import { errorsOf, expectClean, usesOf } from "./tools.js";

const mapping = "mapping/src/main/java/com/acme/mapping";
let root, daemon, before;
beforeAll(async () => {
  root = fixture("processors");
  before = snapshot(root);
  daemon = await startDaemon(root);
});
afterAll(() => daemon.stop());

test("the first answer includes what an annotation processor writes", async () => {
  expect(await usesOf(daemon, "Badge#name")).toEqual(["BadgeMapperImpl.java:21"]);
  expect(await daemon.text("java_document_symbols", { symbol: "BadgeMapperImpl" })).toContain("(generated)");
});

test("a project pinned to an old Lombok has no false errors, and is left untouched", async () => {
  await expectClean(daemon);
  expect(snapshot(root)).toEqual(before);
});

test("Lombok's members are marked in outlines", async () => {
  const text = await daemon.text("java_document_symbols", { symbol: "Person" });
  expect(text).toContain("\n  9 String getName() (generated)\n");
  expect(text).toContain("\n    7 PersonBuilder age(int) (generated)\n");
  expect(text).toContain("\n  12-14 public String greeting()\n");
});

test("Lombok's members work by name", async () => {
  expect(await usesOf(daemon, "Person#getName()")).toEqual(["Desk.java:8", "BadgeMapperImpl.java:21"]);
  expect(await usesOf(daemon, "Person#builder")).toEqual(["Desk.java:7"]);
  expect(await usesOf(daemon, "Person.PersonBuilder#age(int)")).toEqual(["Desk.java:7"]);
  expect(await usesOf(daemon, "Person#setName(String)")).toEqual([]);
  expect((await daemon.failure("java_references", { symbol: "Person#getHeight()" })).type).toBe("symbol_not_found");
});

test("stale output of the user's own build does not clash", async () => {
  const stale = "package com.acme.mapping;\npublic class BadgeMapperImpl implements Gone {}\n";
  write(root, { "mapping/target/generated-sources/annotations/com/acme/mapping/BadgeMapperImpl.java": stale });
  await expectClean(daemon);
});

test("processors run again after an edit, and their errors are reported", async () => {
  edit(root, `${mapping}/BadgeMapper.java`, "Badge toBadge(", "Badge copy(Badge badge);\n    Badge toBadge(");
  expect(await usesOf(daemon, "Badge#name")).toHaveLength(3);
  edit(
    root,
    `${mapping}/BadgeMapper.java`,
    "Badge copy",
    '@org.mapstruct.Mapping(target = "nme", ignore = true) Badge copy',
  );
  expect((await errorsOf(daemon)).join()).toContain('Unknown property "nme"');
  write(root, { [`${mapping}/BadgeMapper.java`]: null, [`${mapping}/Desk.java`]: null });
  await expectClean(daemon);
  expect((await daemon.failure("java_definition", { symbol: "BadgeMapperImpl" })).type).toBe("symbol_not_found");
});
