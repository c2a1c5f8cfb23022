// One daemon on fixtures/application. What these tests expect of Spring is checked against the running framework by
// `npm run applications -- . fixture`.
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { execFileSync } from "node:child_process";
import { maven } from "../import/tools.js";
import { startDaemon } from "../support/daemon.js";
import { commitAll, edit, fixture, read, write } from "../support/files.js";

const java = "shop/src/main/java/shop";
const resources = "shop/src/main/resources";

const brief = (symbol) => symbol.replace(/^([a-z]+\.)+|\(.*/g, "");
const place = ({ path, range }) => `${path.replace(/.*\//, "")}:${range.start.line}`;

describe.skipIf(!maven)("an application (needs Maven)", () => {
  let root, daemon;
  beforeAll(async () => {
    root = commitAll(fixture("application"));
    daemon = await startDaemon(root);
  });
  afterEach(() => void execFileSync("git", ["stash", "-qu"], { cwd: root }));
  afterAll(() => daemon.stop());

  const routes = async (args = {}) =>
    (await daemon.json("java_endpoints", args)).items.map(
      (each) => `${each.method} ${each.route} ${brief(each.symbol)}`,
    );
  const gets = async (symbol, args = {}) => {
    const { injections } = await daemon.json("java_beans", { symbol, ...args });
    return Object.fromEntries(
      injections.map((each) => [each.parameter ?? each.symbol.replace(/.*#/, ""), each.beans.join()]),
    );
  };

  describe("endpoints", () => {
    test("come from annotations, interfaces, superclasses, constants and placeholders", async () => {
      expect(await routes()).toEqual([
        "GET /files/* Files#doGet",
        "GET /rest/tickets/open Tickets#open",
        "GET /rest/tickets/{id} Tickets#one",
        "POST /rest/tickets/{id}/notes Notes#add",
        "EVENT Notes Tickets#onClosed",
        "POST /api/owners OwnerController#add",
        "GET /api/owners/** OwnerController#rest",
        "GET /api/owners/me OwnerController#me",
        "GET /api/owners/me OwnerController#meInFull",
        "GET /api/owners/{id} OwnerController#one",
        "ANY /page Pages#page",
        "GET /pets/{id:\\d+} Crud#get",
        "GET /status OwnerController#status",
        "EVENT String Audit#on",
        "SCHEDULED cron=${shop.audit-cron:0 0 3 * * *} Audit#nightly",
      ]);
      expect(await routes({ path: "/pets" })).toEqual(await routes({ path: `${java}/web/PetController.java` }));
    });

    test("show their conditions, and what could not be read", async () => {
      const text = await daemon.text("java_endpoints");
      expect(text).toContain(
        `GET /pets/{id:\\d+}  Crud#get  ${java}/web/Crud.java:7  in PetController  if @Profile("dev")`,
      );
      expect(text).toContain(`Not read: routes that code registers, at ${java}/web/Pages.java:19.`);
      expect(text).toContain("Not read: the sub-resources below /rest/tickets/{id}/extra");
      expect(text).toContain("Served under /shop");
    });

    test.each([
      ["GET /api/owners/7", "OwnerController#one"],
      ["get http://localhost:8080/shop/api/owners/me", "OwnerController#me"],
      ["GET /api/owners/me?full=1", "OwnerController#meInFull"],
      ["HEAD /api/owners/7/pets", "OwnerController#rest"],
      ["PUT /page", "Pages#page"],
      ["GET /pets/x", undefined],
      ["DELETE /api/owners", undefined],
      ["GET /rest/tickets/open/", "Tickets#open"],
      ["POST /rest/tickets/7/notes", "Notes#add"],
      ["GET /files/a/b", "Files#doGet"],
    ])("%s reaches %s", async (request, handler) => {
      const { items } = await daemon.json("java_endpoints", { request });
      expect(items.map(({ symbol }) => brief(symbol))).toEqual(handler ? [handler] : []);
    });

    test("follow a constant through files that did not change", async () => {
      await routes();
      edit(root, `${java}/web/Paths.java`, '"/api"', '"/v2"');
      expect(await routes({ request: "GET /v2/owners/7" })).toEqual(["GET /v2/owners/{id} OwnerController#one"]);
      write(root, { [`${java}/web/Paths.java`]: null });
      expect((await daemon.json("java_endpoints")).warningCodes).toContain("code_has_errors");
    });

    test("keep a placeholder that differs between profiles", async () => {
      write(root, { [`${resources}/application-eu.properties`]: "shop.status-path=/zustand\n" });
      expect(await routes()).toContain("GET ${shop.status-path:/health} OwnerController#status");
      expect((await daemon.json("java_endpoints", { request: "GET /zustand" })).warnings.join()).toMatch(
        /may match too.*OwnerController#status/,
      );
    });

    test("are marked among callers, and named for a change", async () => {
      const { items } = await daemon.json("java_call_hierarchy", { symbol: "Till#ring" });
      expect(items.map(({ endpoints }) => endpoints)).toEqual([["POST /api/owners"]]);
      edit(root, `${java}/pay/Till.java`, '"rung"', '"rang"');
      edit(
        root,
        `${java}/data/Pet.java`,
        "public Owner getKeeper",
        "public int getAge() { return 1; }\n    public Owner getKeeper",
      );
      const { endpoints } = await daemon.json("java_impact");
      expect(endpoints.map(({ route, cause }) => `${route} ${brief(cause)}`)).toEqual([
        "/api/owners Till#ring",
        "/api/owners/{id} Pet#getAge",
        "/pets/{id:\\d+} Pet#getAge",
      ]);
    });
  });

  describe("beans", () => {
    test("are chosen by Spring's rules", async () => {
      expect(await gets("Till")).toEqual({
        named: "gift",
        card: "cash,card",
        all: "card,cash,gift",
        numbers: "store.Numbers",
        audit: "audit",
        events: "",
        offline: "gift",
        gift: "gift",
        clock: "utc",
        receipt: "receipt.Maker",
        store: "store.Texts",
      });
      expect(await gets("Till#card", { profile: "dev" })).toEqual({ card: "cash" });
      expect(await gets("Till#card", { profile: "default" })).toEqual({ card: "card" });
      write(root, { [`${resources}/application.properties`]: "spring.profiles.group.local=eu,dev\n" });
      expect(await gets("Till#card", { profile: "local" })).toEqual({ card: "cash" });
    });

    test("are chosen by CDI's rules", async () => {
      expect(await gets("Tickets")).toEqual({ mailer: "recorder", urgent: "pager", all: "recorder,smtp,pager,letter" });
    });

    test("tell where they go, and whether anything registers them", async () => {
      const { items } = await daemon.json("java_beans", { symbol: "Payment" });
      expect(items.map(({ name, conditions, injectedInto }) => [name, conditions.join(), injectedInto.length])).toEqual(
        [
          ["card", "", 2],
          ["cash", '@Profile("dev")', 2],
          ["gift", "", 4],
          ["stray", "something registers it, which Shop's scans and imports do not", 0],
        ],
      );
    });

    test("name a bean that would make the choice ambiguous under its condition", async () => {
      const component = "@org.springframework.stereotype.Component";
      write(root, {
        [`${java}/Door.java`]: `package shop; ${component} class Door { Door(Lock given) {} } interface Lock {}
${component} class Bolt implements Lock {}
${component} @org.springframework.context.annotation.Profile("dev") class Latch implements Lock {}`,
      });
      const { injections } = await daemon.json("java_beans", { symbol: "Door#Door" });
      expect(injections).toMatchObject([
        { beans: ["bolt"], note: expect.stringContaining('too: latch (@Profile("dev"))') },
      ]);
    });

    test("say what is ambiguous, missing, or left to a library", async () => {
      const fields = ["shop.pay.Payment any", "outside.Stray stray", "java.util.concurrent.Executor pool"];
      edit(
        root,
        `${java}/Cart.java`,
        "Limits limits;",
        ["Limits limits;", ...fields.map((each) => `@Autowired ${each};`)].join(" "),
      );
      const { injections } = await daemon.json("java_beans", { symbol: "Cart", profile: "default" });
      expect(injections.map(({ note }) => note)).toEqual([
        undefined,
        expect.stringContaining("No rule picks one"),
        expect.stringContaining("The start would fail"),
        expect.stringMatching(/auto-configuration may supply it: .*#applicationTaskExecutor/),
      ]);
    });

    test("include a repository's proxy among the implementations", async () => {
      const { items } = await daemon.json("java_implementation", { symbol: "Pets" });
      expect(items.map(({ symbol, proxy }) => [symbol, proxy])).toEqual([["shop.data.Pets", "Spring Data repository"]]);
    });
  });

  test("a configuration key is found in every spelling", async () => {
    const uses = async (property) =>
      (await daemon.json("java_references", { property })).items.map((each) =>
        [place(each), each.how, each.value, each.profile].filter(Boolean).join(" "),
      );
    expect(await uses("shop.max-items")).toEqual([
      "compose.yaml:4 variable",
      "application-test.properties:1 file 1 test",
      "application.yml:3 file 9",
      "application.yml:10 file 99 dev",
      "Cart.java:12 @Value",
      "Cart.java:15 getProperty",
      "Limits.java:10 @ConfigurationProperties",
      "application-test.properties:3 placeholder",
    ]);
    expect(await uses("shop.regions.north.taxRate")).toEqual([
      "application.yml:6 file 7",
      "Limits.java:13 @ConfigurationProperties",
    ]);
    expect(await uses("shop.audit")).toEqual([
      "application.yml:11 file true dev",
      "Audit.java:9 @ConditionalOnProperty",
    ]);
    expect((await daemon.failure("java_references", { property: "a", symbol: "Cart" })).message).toContain(
      "Give property or symbol",
    );
  });

  describe("a property", () => {
    test("has its resolved mentions first, and none of a namesake's", async () => {
      const { items } = await daemon.json("java_references", { symbol: "Owner#getPhoneNumber", mentions: true });
      expect(items.map((each) => `${each.kind} ${place(each)}${each.resolved ? "" : "?"}`)).toEqual([
        "declaration Owner.java:12",
        "declaration Owner.java:15",
        "declaration Owner.java:17",
        "jpql Owners.java:10",
        "jpql Reports.java:8",
        "derived_query Owners.java:8",
        "derived_query Pets.java:6",
        "spel Reports.java:15",
        "mapstruct Cards.java:10",
        "mybatis mapper.xml:3",
        "mybatis mapper.xml:9",
        "template owner.html:2",
        "template owner.html:3",
        "openapi openapi.yml:6",
        "sql Reports.java:13",
        "sql schema.sql:1",
        "sql schema.sql:3",
        "sql schema.sql:4",
        "template owner.html:4?",
      ]);
    });

    test("takes its resolved mentions along when it is renamed, twice in a batch too", async () => {
      const template = `${resources}/templates/owner.html`;
      write(root, { [template]: `\uFEFF<!-- é -->${read(root, template).replaceAll("\n", "\r\n")}` });
      const before = read(root, template);
      const rename = (symbol, newName) => ({ tool: "java_rename", arguments: { symbol, newName, keepNames: true } });
      const changes = [rename("Owner#phoneNumber", "cell"), rename("Owner#cell", "mobile")];
      await daemon.json("java_batch", { changes, apply: true });
      expect(read(root, template)).toBe(before.replace(/(?<!someone\.)phoneNumber/g, "mobile"));
      expect(read(root, `${java}/data/Owners.java`)).toMatch(
        /findByMobileOrderByNameDesc[^]*o\.mobile = :phoneNumber[^]*v\.phoneNumber[^]*findByPhoneNumber\(/,
      );
      expect(read(root, `${java}/data/Reports.java`)).toMatch(
        /k\.mobile[^]*phone_number[^]*#pet\.keeper\.mobile.*"phoneNumber"/,
      );
      expect(read(root, `${resources}/mapper.xml`)).toMatch(
        /"mobile" column="phone_number"[^]*"phoneNumber"[^]*keeper\.mobile,/,
      );
      await daemon.json("java_undo");
      expect(read(root, template)).toBe(before);
    });

    test("holds the rename of a getter that a template reads, and leaves the calls of a fluent one", async () => {
      const held = await daemon.json("java_rename", { symbol: "Owner#getPhoneNumber", newName: "getCell" });
      expect(held.hazards.join()).toMatch(/is also bound by its name at .*owner\.html:2/);
      edit(
        root,
        `${java}/data/Pet.java`,
        "public Owner getKeeper",
        "public Owner keeper() { return keeper; }\n    public Owner getKeeper",
      );
      write(root, { [`${resources}/templates/pet.html`]: "{@shop.data.Pet pet}\n{pet.keeper} {pet.keeper()}" });
      const { diff } = await daemon.json("java_rename", { symbol: "Pet#keeper", newName: "holder" });
      expect(diff).toContain("+{pet.holder} {pet.keeper()}");
    });

    test("holds a rename that a query method cannot follow", async () => {
      const { hazards } = await daemon.json("java_rename", {
        symbol: "Owner#phoneNumber",
        newName: "homeOrMobile",
        keepNames: true,
      });
      expect(hazards[0]).toMatch(/is also bound by its name at \S*Owners.java:8, \S*Pets.java:6/);
    });
  });

  test("annotation= follows meta-annotations, and prints constants by value", async () => {
    const { items } = await daemon.json("java_workspace_symbols", {
      annotation: "RequestMapping",
      query: "OwnerController#one",
    });
    expect(items.map(({ matched }) => matched)).toEqual([['@Lookup(at = "/api/owners/{id}") (a @RequestMapping)']]);
    expect(await daemon.text("java_workspace_symbols", { annotation: "Profile", query: "Cash" })).toContain(
      '10 @Profile("dev") class',
    );
  });

  test("unused code leaves out what a framework uses, and is certain of the rest", async () => {
    const { items } = await daemon.json("java_unused", { path: java });
    const verdicts = Object.fromEntries(items.map(({ symbol, verdict }) => [brief(symbol), verdict]));
    expect(verdicts).toMatchObject({
      "Till#forgotten": "certain",
      "Vets#findByPhoneNumber": "certain",
      "Store.Spare": "cannot_tell",
    });
    expect(Object.keys(verdicts).filter((name) => /Controller|Audit|Limits|Owner#|Pages|Card$/.test(name))).toEqual([]);
  });
});
