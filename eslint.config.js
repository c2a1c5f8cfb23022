import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

/** Top to bottom. A layer imports only from the ones after it. */
const layers = ["cli", "server", "tools", "java", "session", "run", "compile", "build", "files", "jdtls", "base"];

const layerRules = layers.map((layer, index) => ({
  files: [`src/${layer}/**/*.ts`],
  rules: {
    "no-restricted-imports": [
      "error",
      {
        patterns: [
          ...layers.slice(0, index).map((above) => ({
            regex: `^(\\.\\./)+${above}/`,
            message: `${layer} lies below ${above}; see docs/architecture.md.`,
          })),
          ...(index > layers.indexOf("server")
            ? [{ group: ["@modelcontextprotocol/*", "express"], message: "Only server and cli know the transport." }]
            : []),
        ],
      },
    ],
  },
}));

export default defineConfig(
  { ignores: ["dist", "fixtures", "vendor"] },
  js.configs.recommended,
  {
    files: [".ci/*.js", "bench/**/*.js", "examples/*.js", "plugin/*.js", "test/**/*.js"],
    languageOptions: { globals: globals.node },
  },
  { files: ["test/**", "bench/**", "*.ts"], extends: [tseslint.configs.recommended] },
  {
    files: ["src/**/*.ts"],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "no-restricted-syntax": [
        "error",
        {
          selector: 'ImportDeclaration[source.value="zod"][importKind="value"] > ImportSpecifier[imported.name="z"]',
          message: 'Write `import * as z from "zod"`, so that the bundle leaves out what is not used.',
        },
      ],
    },
  },
  layerRules,
);
