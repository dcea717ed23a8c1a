// Run by crates/site: node prepare.mjs BINDINGS OUT. It writes the answers that src/prepared.ts reads.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [bindings, out] = process.argv.slice(2);
// As a URL, since no package.json marks the bindings as a module.
const engine = await import(
  `data:text/javascript;base64,${readFileSync(join(bindings, "engine.js"), "base64")}`
);
engine.initSync({ module: readFileSync(join(out, "engine.wasm")) });
const entries = engine
  .preparedAnswers()
  .map((entry) => entry.map((bytes) => Buffer.from(bytes).toString("latin1")));
writeFileSync(join(out, "answers.json"), JSON.stringify(entries));
