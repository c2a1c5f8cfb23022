import { afterAll, beforeAll, expect, test } from "vitest";
import { startDaemon } from "../support/daemon.js";
import { fixture } from "../support/files.js";

let daemon;
beforeAll(async () => (daemon = await startDaemon(fixture("sample"))));
afterAll(() => daemon.stop());

test("references show the caller and the code", async () => {
  expect(await daemon.text("java_references", { symbol: "Order#total" }))
    .toBe(`com.acme.Order#total(): 3 uses in 2 files
src/main/java/com/acme/Invoice.java
  15:27 print: out.println(order.total());
  19:22 isFree: return order.total() == 0;
src/test/java/com/acme/OrderTest.java
  8:22 sums: assert order.total() == 30;`);
});
