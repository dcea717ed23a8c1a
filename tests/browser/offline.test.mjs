import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, host, open, openLesson, planwalk } from "./handover.mjs";
import { playgroundTests, root, scratchFolder, serve } from "./harness.mjs";

const it = playgroundTests();

/** Turns the site in `folder` into a later release, whose styles can be told from the first's. */
function release(folder) {
  const edit = (name, change) =>
    writeFileSync(join(folder, name), change(readFileSync(join(folder, name), "utf8")));
  edit("app.css", (text) => `${text}\nhtml { --release: second; }`);
  edit("index.html", (text) => text.replaceAll(/release=\w+/g, "release=unknown"));
  edit("service-worker.js", (text) => text.slice(text.indexOf("\n") + 1));
  execFileSync("node", [join(root, "www/stamp.mjs"), folder]);
}

/** Waits until the release that the page is of, and no other, is stored. */
async function stored(page) {
  const isStored = async () => {
    const release = new URL(document.querySelector("script[src]").src).searchParams.get("release");
    const own = (await caches.keys()).filter((name) => name.includes(location.pathname));
    return (
      own.length === 1 &&
      own[0].endsWith(release) &&
      navigator.serviceWorker.controller?.state === "activated"
    );
  };
  for (let tries = 0; !(await page.evaluate(isStored)); tries++) {
    assert.ok(tries < 600, "the site was never stored");
    await page.waitForTimeout(100);
  }
}

it("the site works offline after one visit, and picks up a new release", {
  serviceWorkers: "allow",
}, async (ui) => {
  const folder = scratchFolder();
  planwalk(folder, "export", "--site", "tools/planwalk");
  const site = await host(folder);
  const url = `${site.url}/tools/planwalk/`;
  const marker = () =>
    ui.page.evaluate(() => getComputedStyle(document.documentElement).getPropertyValue("--release"));
  await open(ui, url);
  await stored(ui.page);

  release(join(folder, "tools/planwalk"));
  await open(ui, url);
  assert.equal(await marker(), "second");
  await stored(ui.page);

  site.stop();
  await open(ui, url);
  assert.equal(await marker(), "second");
  await ui.history(
    'resource "aws_s3_bucket" "a" { bucket = "a" }',
    'resource "aws_s3_bucket" "a" { bucket = "b" }',
  );
  assert.equal(await ui.summary(), "Plan: 1 to add, 0 to change, 1 to destroy.");
  await openLesson(ui, "Deposed objects");
});

it("a page that planwalk serve gave works on without it, and has not stored the folder", {
  serviceWorkers: "allow",
}, async (ui) => {
  const site = await serve(folderWith({ "main.tf": 'resource "terraform_data" "private" {}' }));
  try {
    await open(ui, site.url);
    assert.equal(await ui.summary(), "Plan: 1 to add, 0 to change, 0 to destroy.");
    await stored(ui.page);
  } finally {
    await site.stop();
  }
  await open(ui, site.url);
  assert.match(await ui.summary(), /1 to destroy/);
});
