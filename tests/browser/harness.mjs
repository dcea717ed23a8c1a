// Starts `planwalk serve` and a browser, and gives tests the page as a user names its parts.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { Playground } from "./playground.mjs";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const binary = process.env.PLANWALK ?? join(root, "target/debug/planwalk");

/** A folder that is removed when the process ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "planwalk-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function serve(folder = scratchFolder()) {
  const server = spawn(binary, ["serve", folder, "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  const stop = () => {
    process.off("exit", stop);
    server.kill();
  };
  process.once("exit", stop);
  await once(server, "spawn");
  for await (const line of createInterface({ input: server.stdout })) {
    const url = line.match(/http:\/\/\S+/)?.[0];
    if (url) return { url, stop };
  }
  throw new Error(`${binary} serve printed no address`);
}

export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = folders.map((folder) => join(folder, "chromium")).find(existsSync);
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath });
}

/**
 * Returns `it(name, [context options], body)` for one file of tests. Each body gets a first visit in a profile of
 * its own, and fails if the page throws, logs an error, or asks another origin for anything.
 */
export function playgroundTests() {
  let site, browser;
  before(async () => {
    site = await serve();
    browser = await launch();
  });
  after(async () => {
    site?.stop();
    await browser?.close();
  });
  return (name, ...rest) =>
    test(name, async () => {
      const body = rest.pop();
      const defaults = {
        viewport: { width: 1440, height: 900 },
        reducedMotion: "reduce",
        serviceWorkers: "block",
      };
      const context = await browser.newContext({ ...defaults, ...rest[0] });
      context.setDefaultTimeout(60_000);
      const faults = [];
      context.on("weberror", (error) => faults.push(error.error().message));
      context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      context.on("request", (request) => {
        const { protocol, origin } = new URL(request.url());
        const from = request.serviceWorker()?.url() ?? request.frame().url();
        const leaves =
          protocol.startsWith("http") && !request.isNavigationRequest() && origin !== new URL(from).origin;
        if (leaves) faults.push(`a request left the origin: ${request.url()}`);
      });
      try {
        const playground = new Playground(await context.newPage());
        await playground.visit(site.url);
        await body(playground, site);
      } finally {
        await context.close();
        assert.deepEqual(faults, []);
      }
    });
}
