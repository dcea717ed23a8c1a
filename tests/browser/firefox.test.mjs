import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { firefox } from "playwright-core";
import { folderWith, open, openLesson, planwalk, sharedLink } from "./handover.mjs";
import { serve } from "./harness.mjs";
import { Playground } from "./playground.mjs";

/** An installed Firefox is driven over WebDriver BiDi. Without one, Playwright's own build is. */
function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = folders
    .flatMap((folder) => ["firefox", "firefox-esr"].map((name) => join(folder, name)))
    .find(existsSync);
  const executablePath = process.env.FIREFOX ?? onPath;
  return firefox.launch(executablePath && { channel: "moz-firefox", executablePath });
}

const servers = (count) => `resource "terraform_data" "server" { count = ${count} }
resource "terraform_data" "balancer" { input = terraform_data.server[*].id }`;

test("the main flow passes in Firefox", async (t) => {
  const site = await serve();
  t.after(site.stop);
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(120_000);
  const ui = new Playground(page);
  async function type(text) {
    await (await ui.editor("Configuration")).fill(text);
    await page.locator(".cm-line", { hasText: text.split("\n")[0] }).waitFor();
  }

  await ui.visit(site.url);
  await ui.press("Play");
  await ui.narration.getByText("terraform_data.server[1]").first().waitFor();

  await ui.menu("Examples", "Start from nothing");
  await ui.planned();
  await type(servers(3));
  await ui.findings.getByText("Plan: 4 to add").waitFor();
  await ui.apply();
  await type(servers('"2'));
  await page.getByText("Stale").waitFor();
  await type(servers(2));
  await ui.findings.getByText("Plan: 0 to add, 1 to change, 1 to destroy.").waitFor();
  assert.deepEqual(await ui.startedSteps(), [
    "delete terraform_data.server[2]",
    "update terraform_data.balancer",
  ]);

  const narration = await ui.narration.textContent();
  await open(ui, await sharedLink(ui));
  assert.equal(await ui.narration.textContent(), narration);

  await openLesson(ui, "Moved, not rebuilt");
  await ui.press("Just show me");
  await ui.announced(() => ui.button("Show the solution").click());
  assert.equal(await page.getByRole("img", { name: "Not met:" }).count(), 0);

  await open(ui, `${site.url}embed.html?example=count-churn&step=1`);
  await page.getByText(/^1 \/ \d+$/).waitFor();

  const folder = folderWith({ "main.tf": servers(5) });
  planwalk(folder, "export", "--out", "page.html");
  await open(ui, pathToFileURL(join(folder, "page.html")).href);
  assert.equal(await ui.summary(), "Plan: 6 to add, 0 to change, 0 to destroy.");
});
