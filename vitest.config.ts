import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // These only end a hung run: JVM starts and first imports are slow on a busy machine.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    maxWorkers: 2,
    setupFiles: "test/support/platform.js",
    globalSetup: "test/support/global-setup.ts",
  },
});
