// The second half of `npm run build`: bundles the programs with their libraries, since Node takes longer to find and read
// a thousand modules than to run them. Each `import()` stays a file of its own, so a process loads only what it uses.
// Nothing is minified, which keeps the names in stack traces. `node --enable-source-maps` gives TypeScript's lines too.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const folder = "dist/bundle";

const quickerLoading = {
  name: "quicker-loading",
  setup({ onLoad, onResolve }) {
    // V8 steps over a string much faster than over an object literal, and most tables of encodings are never used.
    onLoad({ filter: /\.json$/ }, ({ path }) => ({
      contents: `module.exports = JSON.parse(${JSON.stringify(JSON.stringify(JSON.parse(readFileSync(path, "utf8"))))});`,
    }));
    // The MCP SDK imports a schema validator as its default, and server/handlers.ts always gives it another.
    onLoad({ filter: /[\\/]ajv-provider\.js$/ }, () => ({ contents: "export class AjvJsonSchemaValidator {}" }));
    // An agent runs the hook after each of its tools, so that is one file, which shares no code with the others.
    onResolve({ filter: /^\.\/cli\/hook\/hook\.js$/ }, () => ({ path: "./bundle/hook.js", external: true }));
  },
};

const options = {
  outdir: "dist",
  chunkNames: "bundle/[name]-[hash]",
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // Unused code is left out of ES modules only, and some libraries' other builds hide their imports from the bundler.
  mainFields: ["module", "main"],
  sourcemap: "linked",
  sourcesContent: false,
  metafile: true,
  logLevel: "warning",
  // Libraries in CommonJS load Node's own modules with `require`.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  // write-file-atomic mixes this into the names of its temporary files.
  define: { __filename: "import.meta.url" },
  plugins: [quickerLoading],
};

const builds = await Promise.all([
  build({ ...options, splitting: true, entryPoints: ["src/main.ts", "src/start.ts", "src/fetch-jdtls.ts"] }),
  build({
    ...options,
    entryPoints: { "bundle/hook": "src/cli/hook/hook.ts", "bundle/extension-thread": "src/tools/extensions/thread.ts" },
  }),
]);
const [inputs, outputs] = ["inputs", "outputs"].map((key) =>
  builds.flatMap(({ metafile }) => Object.keys(metafile[key])),
);

for (const file of readdirSync(folder)) if (!outputs.includes(`${folder}/${file}`)) rmSync(join(folder, file));

const libraries = new Set(inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
writeFileSync(join(folder, "LICENSES.txt"), [...libraries].sort().map(licenceOf).join("\n\n"));

function licenceOf(library) {
  const { name, version, license } = JSON.parse(readFileSync(join(library, "package.json"), "utf8"));
  const files = readdirSync(library).filter((file) => /^licen[cs]e/i.test(file));
  return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(library, file), "utf8"))].join(
    "\n\n",
  );
}
