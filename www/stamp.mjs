// Run by crates/site, last: node stamp.mjs OUT. Names the release after the content of its files.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const WORKER = "service-worker.js";
const STAMPED = ["index.html", "embed.html", "plan-walk.js", "frame.js"];

const [out] = process.argv.slice(2);
const read = (name, encoding) => readFileSync(join(out, name), encoding);
const files = readdirSync(out, { recursive: true })
  .map((name) => name.replaceAll("\\", "/"))
  .filter((name) => name !== WORKER && statSync(join(out, name)).isFile())
  .sort();
const hash = files.reduce((sum, name) => sum.update(name).update(read(name)), createHash("sha256"));
const release = hash.digest("hex").slice(0, 16);

for (const name of STAMPED) {
  writeFileSync(join(out, name), read(name, "utf8").replaceAll("?release=unknown", `?release=${release}`));
}
const constants = `const RELEASE = "${release}", FILES = ${JSON.stringify(files)};\n`;
writeFileSync(join(out, WORKER), constants + read(WORKER, "utf8"));
