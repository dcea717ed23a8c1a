// Run by `cargo xtask release`: node pack.mjs PLANWALK OUT. Writes the npm tarball of that binary's site.
import { execFileSync, execSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

const [binary, out] = process.argv.slice(2);
const here = (path) => new URL(path, import.meta.url);
const folder = mkdtempSync(join(tmpdir(), "planwalk-"));

try {
  cpSync(here("package"), folder, { recursive: true });
  for (const path of ["../LICENSE-APACHE", "../LICENSE-MIT", "../docs/embedding.md"]) {
    cpSync(here(path), join(folder, basename(path)));
  }
  execFileSync(binary, ["export", "--site", join(folder, "site")]);
  const version = execFileSync(binary, ["--version"], { encoding: "utf8" }).trim().split(" ").pop();
  const { name, ...rest } = JSON.parse(readFileSync(here("package/package.json"), "utf8"));
  writeFileSync(join(folder, "package.json"), JSON.stringify({ name, version, ...rest }, null, 2));
  const tarball = execSync("npm pack --silent", { cwd: folder, encoding: "utf8" }).trim();
  cpSync(join(folder, tarball), join(out, tarball));
  console.log(join(out, tarball));
} finally {
  rmSync(folder, { recursive: true });
}
