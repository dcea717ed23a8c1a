import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  downloaded,
  folderWith,
  fragmentOf,
  open,
  planwalk,
  projectFile,
  sharedLink,
  unpacked,
} from "./handover.mjs";
import { playgroundTests } from "./harness.mjs";

const it = playgroundTests();
const position = (ui) => ui.page.getByRole("slider", { name: "Position" }).inputValue();
const draft = (ui) => ui.page.evaluate(() => localStorage.getItem("planwalk.draft"));
const secret = (password) => `variable "pw" {
  sensitive = true
  default   = "${password}"
}
resource "terraform_data" "db" { triggers_replace = var.pw }
resource "terraform_data" "app" { input = "S3CR-old" == var.pw ? terraform_data.db.id : "other" }
`;

it("a shared link opens at its step, view and options", {
  permissions: ["clipboard-read", "clipboard-write"],
}, async (ui) => {
  await ui.example("count-churn");
  await ui.choose("Behaves like", "OpenTofu 1.11");
  await ui.tab("Order");
  await ui.press("Go to the end");
  await ui.press("Previous step");
  const [step, narration] = [await position(ui), await ui.narration.textContent()];

  await ui.button("Share").click();
  assert.match(await ui.page.getByRole("list", { name: "Contents" }).textContent(), /main\.tf.*prior state/);
  await ui.button("Copy link").click();
  await ui.page.getByText("Copied.").waitFor();
  await open(ui, await ui.page.evaluate(() => navigator.clipboard.readText()));

  assert.deepEqual([await position(ui), await ui.narration.textContent()], [step, narration]);
  assert.equal(await ui.page.getByRole("tab", { name: "Order" }).getAttribute("aria-selected"), "true");
  assert.equal(await ui.page.getByRole("combobox", { name: "Behaves like" }).inputValue(), "OpenTofu 1.11");
});

it("a draft and a link of version 1 open, and the link leaves the draft alone", async (ui, site) => {
  const stored = projectFile("tests/browser/fixtures/draft-v1.json");
  await ui.page.evaluate((text) => localStorage.setItem("planwalk.draft", text), stored);
  await open(ui, site.url);
  assert.equal(await ui.summary(), "Plan: 0 to add, 1 to change, 1 to destroy.");
  await ui.press("Run 1");
  assert.equal(await ui.summary(), "Plan: 3 to add, 0 to change, 0 to destroy.");

  await open(ui, site.url + new URL(projectFile("crates/share/tests/fixtures/link-v1.txt")).hash);
  const kept = await draft(ui);
  assert.equal(await position(ui), "5");
  await ui.write("Configuration", "# an edit of the link");
  await open(ui, site.url);
  assert.doesNotMatch(kept + (await draft(ui)), /an edit of the link|staging/);
  assert.equal(await ui.summary(), "Plan: 3 to add, 0 to change, 0 to destroy.");
});

it("a cut-off, oversized or newer link says so, and the playground still works", async (ui, site) => {
  const good = fragmentOf({ files: { "main.tf": 'resource "terraform_data" "linked" {}' } });
  for (const [fragment, message] of [
    [good.slice(0, -9), /cut off/],
    [fragmentOf({ state: " ".repeat(33 << 20) }), /too large/],
    [good.replace("v1", "v2"), /newer planwalk/],
  ]) {
    await open(ui, site.url + fragment);
    await ui.page.locator(".toast").getByText(message).waitFor();
    assert.match(await ui.summary(), /1 to destroy/);
  }
  await ui.page.goto(site.url + good);
  await ui.findings.getByText("Plan: 1 to add").waitFor();
});

it("links and exports leave sensitive values out, and show the same plan", async (ui) => {
  await ui.history(secret("S3CR-old"), secret("S3CR-new"));
  const [summary, steps] = [await ui.summary(), await ui.startedSteps()];

  await ui.button("Export").click();
  await ui.page.getByText(/\d sensitive values are left out/).waitFor();
  for (const format of ["SVG", "Mermaid", "DOT", "Markdown summary", "Zip for Terraform", "Scenario file"]) {
    const text = String((await downloaded(ui, new RegExp(`^${format}`))).buffer);
    assert.ok(text.includes("terraform_data.db") && !text.includes("S3CR"), format);
  }
  const file = await downloaded(ui, "Scenario file");
  await ui.button("Close").click();

  const link = await sharedLink(ui);
  assert.doesNotMatch(unpacked(link), /S3CR/);
  assert.deepEqual(JSON.parse(file.buffer), JSON.parse(unpacked(link)));
  await open(ui, link);
  assert.deepEqual([await ui.summary(), await ui.startedSteps()], [summary, steps]);

  await ui.example("count-churn");
  await ui.page.getByLabel("Files to open").setInputFiles({ ...file, mimeType: "application/json" });
  await ui.findings.getByText(summary).waitFor();
});

it("a link from the command line opens in the page", async (ui, site) => {
  const folder = folderWith({ "main.tf": secret("S3CR-cli") });
  await open(ui, planwalk(folder, "share", "--base", site.url, "--step", "2").trim());
  assert.deepEqual(
    [await ui.summary(), await position(ui)],
    ["Plan: 2 to add, 0 to change, 0 to destroy.", "2"],
  );
});

it("the exported file runs from disk with no network, with catalogues and lessons", async (ui) => {
  const folder = folderWith({ "main.tf": 'resource "aws_s3_bucket" "a" { bucket = "a" }\n# </script><!--' });
  planwalk(folder, "export", "--out", "page.html");
  await ui.page.context().setOffline(true);
  await open(ui, pathToFileURL(join(folder, "page.html")).href);
  assert.equal(await ui.summary(), "Plan: 1 to add, 0 to change, 0 to destroy.");

  await ui.apply();
  await ui.write("Configuration", 'resource "aws_s3_bucket" "a" { bucket = "b" }');
  assert.equal(await ui.summary(), "Plan: 1 to add, 0 to change, 1 to destroy.");
  await ui.menu("Lessons", "Known after apply");
  await ui.page.getByText("How many objects will be replaced?").waitFor();
});
