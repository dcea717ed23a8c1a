// Playwright drives only its own build of Firefox, so this file uses Puppeteer, which drives any.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { getInstalledBrowsers } from "@puppeteer/browsers";
import puppeteer from "puppeteer-core";
import { folderWith, planwalk } from "./handover.mjs";
import { root, serve } from "./harness.mjs";

async function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = folders
    .flatMap((folder) => ["firefox", "firefox-esr"].map((name) => join(folder, name)))
    .find(existsSync);
  const executablePath =
    process.env.FIREFOX ??
    onPath ??
    (await getInstalledBrowsers({ cacheDir: join(root, "target/browsers") }))[0]?.executablePath;
  return puppeteer.launch({
    browser: "firefox",
    executablePath,
    timeout: 120_000,
    defaultViewport: { width: 1440, height: 900 },
  });
}

const servers = (count) => `resource "terraform_data" "server" { count = ${count} }
resource "terraform_data" "balancer" { input = terraform_data.server[*].id }`;

test("the main flow passes in Firefox", async (t) => {
  const site = await serve();
  t.after(site.stop);
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));

  /** Waits for an element with this name or text, once the engine has answered. */
  const find = (selector, text) =>
    page.waitForFunction(
      (wanted, words) => {
        const root = document.querySelector("plan-walk")?.shadowRoot ?? document;
        const all = [...root.querySelectorAll(`.planwalk[data-planning=false] :is(${wanted})`)];
        return all.find((element) =>
          (element.getAttribute("aria-label") ?? element.textContent).startsWith(words),
        );
      },
      { polling: 100 },
      selector,
      text,
    );
  const press = async (name) => (await find("button", name)).click();
  const narration = () => page.$eval("[role=status]", (element) => element.textContent);
  async function open(url) {
    await page.goto("about:blank");
    await page.goto(url);
  }
  async function write(text) {
    await (await find("[role=textbox]", "Configuration")).focus();
    await page.keyboard.down("Control");
    await page.keyboard.press("a");
    await page.keyboard.up("Control");
    await page.evaluate((typed) => document.execCommand("insertText", false, typed), text);
  }

  await open(site.url);
  await press("Play");
  await find("[role=status] code", "terraform_data.server[1]");

  await press("Examples");
  await press("Start from nothing");
  await find("h2", "No changes");
  await write(servers(3));
  await find("h2", "Plan: 4 to add");
  await press("Apply");
  await find("h2", "No changes");
  await write(servers('"2'));
  await find("p", "Stale");
  await write(servers(2));
  await find("h2", "Plan: 0 to add, 1 to change, 1 to destroy.");
  await press("Order");
  await press("Next step");
  await find(".card", "delete terraform_data.server[2], running");

  const told = await narration();
  await press("Share");
  await open(await (await find("input", "The link")).evaluate((field) => field.value));
  await find(".card", "delete terraform_data.server[2], running");
  assert.equal(await narration(), told);

  await open(`${site.url}#lesson=moved-not-rebuilt`);
  await press("Just show me");
  await press("Show the solution");
  await find("[role=img]", "Met:");

  await open(`${site.url}embed.html?example=count-churn&step=1`);
  await find(".scrubber-count", "1 /");

  const folder = folderWith({ "main.tf": servers(5) });
  planwalk(folder, "export", "--out", "page.html");
  await open(pathToFileURL(join(folder, "page.html")).href);
  await find("h2", "Plan: 6 to add");
  assert.deepEqual(faults, []);
});
