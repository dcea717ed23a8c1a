// Run by crates/site: node bundle.mjs NODE_MODULES BINDINGS OUT [--minify]
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const [packages, bindings, outdir, flag] = process.argv.slice(2);
const esbuild = createRequire(import.meta.url)(join(packages, "esbuild"));

// Classic scripts, since modules load neither from file:// nor in a blob worker.
await esbuild.build({
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  entryPoints: { page: "src/page.ts", worker: "src/worker.ts", app: "styles/app.css" },
  outdir,
  bundle: true,
  format: "iife",
  target: ["chrome123", "firefox121", "safari17.5"],
  minify: flag === "--minify",
  nodePaths: [packages],
  alias: { "planwalk-ui": join(bindings, "ui.js"), "planwalk-engine": join(bindings, "engine.js") },
  logLevel: "warning",
});
