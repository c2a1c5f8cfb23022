import type { ToolGroup } from "../base/settings.js";
import { affectedTests } from "./affected-tests.js";
import { beans } from "./application/beans.js";
import { endpoints } from "./application/endpoints.js";
import { classpath } from "./classpath.js";
import { debug } from "./debug/debug.js";
import { profile } from "./debug/profile.js";
import { definition, implementation, typeDefinition } from "./declarations.js";
import { dependencies } from "./dependencies/dependencies.js";
import { diagnostics } from "./diagnostics.js";
import { documentSymbols } from "./document-symbols.js";
import { callHierarchy, typeHierarchy } from "./hierarchies.js";
import { hover } from "./hover.js";
import type { Tool } from "./kit/define.js";
import { refactorings } from "./refactor/index.js";
import { undo } from "./refactor/undo.js";
import { references } from "./references.js";
import { restart } from "./restart.js";
import { impact } from "./runs/impact.js";
import { runMain } from "./runs/run.js";
import { test } from "./runs/test.js";
import { search } from "./search.js";
import { source } from "./source.js";
import { status } from "./status.js";
import { unused } from "./unused.js";
import { workspaceSymbols } from "./workspace-symbols.js";

/** In the order of `tools/list` and of the reference page. */
export function tools(batch: Tool): Record<Exclude<ToolGroup, "extensions"> | "always", Tool[]> {
  return {
    find: [
      references,
      definition,
      typeDefinition,
      implementation,
      hover,
      documentSymbols,
      workspaceSymbols,
      search,
      source,
      callHierarchy,
      typeHierarchy,
      unused,
      endpoints,
      beans,
    ],
    change: [...refactorings, batch, undo],
    verdict: [diagnostics, classpath, dependencies],
    test: [affectedTests, impact, test, runMain],
    debug: [debug, profile],
    always: [status, restart],
  };
}
