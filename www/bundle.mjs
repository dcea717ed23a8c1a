// Run by crates/site: node bundle.mjs NODE_MODULES BINDINGS OUT [--minify]
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const [packages, bindings, outdir, flag] = process.argv.slice(2);
const esbuild = createRequire(import.meta.url)(join(packages, "esbuild"));

const common = {
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  outdir,
  bundle: true,
  target: ["chrome123", "firefox121", "safari17.5"],
  minify: flag === "--minify",
  nodePaths: [packages],
  alias: Object.fromEntries(
    ["ui", "engine", "extras"].map((name) => [`planwalk-${name}`, join(bindings, `${name}.js`)]),
  ),
  logLevel: "warning",
};

// Classic scripts, since modules load neither from file:// nor in a blob worker.
await esbuild.build({
  ...common,
  format: "iife",
  entryPoints: [
    { out: "page", in: "src/page.ts" },
    { out: "worker", in: "src/worker.ts" },
    { out: "service-worker", in: "src/service-worker.ts" },
    { out: "plan-walk", in: "src/embed/element.ts" },
    { out: "embed", in: "src/embed/runtime.ts" },
    { out: "frame", in: "src/embed/frame.ts" },
    { out: "app", in: "styles/app.css" },
    { out: "frame", in: "styles/frame.css" },
  ],
});
await esbuild.build({
  ...common,
  format: "esm",
  entryPoints: ["src/api.ts"],
  outExtension: { ".js": ".mjs" },
});
