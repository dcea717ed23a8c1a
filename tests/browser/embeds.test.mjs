// Everything here runs from the npm tarball, installed in an empty folder.
import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { cpSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { folderWith, host, projectFile, snippet } from "./handover.mjs";
import { binary, launch, root, scratchFolder } from "./harness.mjs";

const SITE = "/node_modules/planwalk/site";
const project = folderWith({ "package.json": '{ "type": "module" }' });
let browser, files;

before(async () => {
  const tarball = execFileSync("node", [join(root, "www/pack.mjs"), binary, scratchFolder()], {
    encoding: "utf8",
  }).trim();
  execSync(`npm install --offline --no-audit --no-fund "${tarball}"`, { cwd: project });
  [browser, files] = await Promise.all([launch(), host(project, { "access-control-allow-origin": "*" })]);
});
after(() => browser?.close());

/** Opens a page of another origin than the files, with this body. `check` fails if the page logs an error. */
async function visiting(body, { policy, beside = {}, folder }, check) {
  const html = `<!doctype html><meta charset="utf-8"><title>Host</title>${body}`;
  const site = await host(
    folderWith({ "docs/index.html": html, ...beside }, folder),
    policy && { "content-security-policy": policy },
  );
  const page = await browser.newPage({ viewport: { width: 1100, height: 800 }, reducedMotion: "reduce" });
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  files.asked.length = 0;
  try {
    await page.goto(`${site.url}/docs/`);
    await check(page);
  } finally {
    await page.close();
    site.stop();
    assert.deepEqual(faults, []);
  }
}

const script = (more = "") => `<script src="${files.url}${SITE}/plan-walk.js" ${more}></script>`;
const creating = (count) => `resource "terraform_data" "a" { count = ${count} }`;

test("ten embeds start as they scroll near, and share one engine, across origins under a strict policy", () => {
  const embeds = Array.from({ length: 10 }, (_, index) => `<plan-walk>${creating(index + 1)}</plan-walk>`);
  const policy = snippet("Another origin, and content security policies")
    .trim()
    .replaceAll("FILES", files.url);
  return visiting(`${script()}${"<br>".repeat(150)}${embeds.join("")}`, { policy }, async (page) => {
    await page.getByText("Loading planwalk").last().waitFor();
    assert.deepEqual(files.asked, [`${SITE}/plan-walk.js`]);
    assert.ok(statSync(join(project, SITE, "plan-walk.js")).size < 10_000);

    for (const [index, embed] of (await page.locator("plan-walk").all()).entries()) {
      await embed.scrollIntoViewIfNeeded();
      await embed.getByRole("heading", { name: `Plan: ${index + 1} to add` }).waitFor();
      if (index === 0) assert.ok((await page.locator(".planwalk").count()) < 5);
    }
    assert.equal(page.workers().length, 1);
    assert.deepEqual(files.asked, [...new Set(files.asked)]);

    const last = page.locator("plan-walk").last();
    await last.getByRole("textbox", { name: "Configuration" }).press("ControlOrMeta+End");
    await page.keyboard.insertText(creating(7).replace('"a"', '"b"'));
    await last.getByRole("heading", { name: "Plan: 17 to add" }).waitFor();
  });
});

test("the snippet for plain HTML works under a sub-path, with a nonce", () => {
  const folder = scratchFolder();
  cpSync(join(project, SITE), join(folder, "docs/planwalk"), { recursive: true });
  const policy =
    "default-src 'none'; script-src 'nonce-n' 'wasm-unsafe-eval'; connect-src 'self'; worker-src 'self'";
  return visiting(
    snippet("Plain HTML").replace("defer", 'defer nonce="n"'),
    { policy, folder },
    async (page) => {
      await page.getByRole("heading", { name: "Plan: 0 to add, 1 to change, 1 to destroy." }).waitFor();
      await page.getByRole("button", { name: "Play", exact: true }).click();
      await page.getByRole("status").getByText("terraform_data.server[1]").first().waitFor();
    },
  );
});

test("styles leak neither way", () => {
  const embed = `${script()}<plan-walk example="count-churn"></plan-walk><button class="button planwalk">Host</button>`;
  const looks = (locator) =>
    locator.evaluate((element) => {
      const { color, font, letterSpacing, textTransform, textAlign, borderRadius, position } =
        getComputedStyle(element);
      return [color, font, letterSpacing, textTransform, textAlign, borderRadius, position];
    });
  return visiting(`${embed}<button>Plain</button>`, {}, async (page) => {
    const heading = page.getByRole("heading", { name: "Plan:" });
    const own = await looks(heading);
    assert.deepEqual(
      await looks(page.getByText("Host")),
      await looks(page.getByText("Plain", { exact: true })),
    );
    await page.addStyleTag({
      content:
        "* { color: red !important; font: italic 40px serif; letter-spacing: 9px; text-transform: uppercase; text-align: right; --ink: red }",
    });
    assert.deepEqual(await looks(heading), own);
  });
});

test("attributes choose the source, view, step, theme, and what can be seen and edited", () => {
  const scenario = JSON.stringify({
    files: { "main.tf": creating("local.n"), "hidden.tf": "locals { n = 2 }" },
  });
  const body = `${script()}<plan-walk id="a" src="a.json" view="plan" step="2" theme="dark" read-only hidden-files="hidden.tf" height="400"></plan-walk>
    <plan-walk id="b" src="course.md" lesson="two-at-once" height="400"></plan-walk><plan-walk id="c" view="graph" height="50"></plan-walk>`;
  const beside = {
    "docs/a.json": scenario,
    "docs/course.md": projectFile("crates/lesson/tests/fixtures/course-v1.md"),
  };
  return visiting(body, { beside }, async (page) => {
    const embed = page.locator("#a");
    await embed.getByText("# terraform_data.a[1] will be created").waitFor();
    assert.equal(await embed.getByRole("slider", { name: "Position" }).inputValue(), "2");
    assert.equal(await embed.locator(".theme-dark").count(), 1);
    assert.equal(await embed.getByText("hidden.tf").count(), 0);
    assert.equal(
      await embed.getByRole("textbox", { name: "Configuration" }).getAttribute("aria-readonly"),
      "true",
    );
    await page.locator("#b").getByText("Which goes first?").waitFor();
    await page.locator("#c").getByText("view must be one of").waitFor();

    await embed.evaluate((element) => element.toggleAttribute("autoplay"));
    await embed.getByRole("button", { name: "Pause" }).waitFor();
  });
});

test("the iframe form works in a host that allows no scripts", () => {
  const frame = snippet("An iframe").replace("https://example.com/planwalk", files.url + SITE);
  return visiting(frame, { policy: `default-src 'none'; frame-src ${files.url}` }, async (page) => {
    const inner = page.frameLocator("iframe");
    await inner.getByRole("heading", { name: "Plan:" }).waitFor();
    await inner.getByRole("button", { name: "Next step" }).click();
    await inner.getByText(/^1 \/ \d+$/).waitFor();
  });
});

test("the API runs in a browser", () =>
  visiting("", {}, async (page) => {
    const summary = await page.evaluate(
      async ([api, text]) => (await (await import(api)).plan({ files: { "main.tf": text } })).summary,
      [`${files.url}${SITE}/api.mjs`, creating(3)],
    );
    assert.equal(summary, "Plan: 3 to add, 0 to change, 0 to destroy.");
  }));

test("the API runs in Node.js, and its types check", async () => {
  folderWith(
    {
      "docs.js": snippet("The JavaScript API"),
      "docs.ts": snippet("The JavaScript API"),
      "api.js": 'export * from "planwalk";',
    },
    project,
  );
  assert.equal(
    execFileSync("node", ["docs.js"], { cwd: project, encoding: "utf8" }),
    "Plan: 0 to add, 0 to change, 1 to destroy. delete terraform_data.a\n",
  );
  execFileSync(
    "node",
    [
      join(root, "www/node_modules/typescript/bin/tsc"),
      "--noEmit",
      "--strict",
      "--module",
      "nodenext",
      "docs.ts",
    ],
    { cwd: project, stdio: "inherit" },
  );

  const { plan, simulate, PlanError } = await import(`file://${join(project, "api.js")}`);
  const bucket = (name) => ({ "main.tf": `resource "aws_s3_bucket" "a" { bucket = "${name}" }` });
  const { state } = await simulate({ files: bucket("one") });
  const failed = await simulate({
    files: bucket("two"),
    state,
    schedule: { failing: ["delete aws_s3_bucket.a"] },
  });
  assert.deepEqual(failed.plan.changes, [
    { address: "aws_s3_bucket.a", actions: ["delete", "create"], createBeforeDestroy: false },
  ]);
  assert.deepEqual(
    failed.log.map(({ outcome }) => outcome),
    ["failed", "skipped"],
  );
  assert.deepEqual(
    failed.plan.hazards.map(({ kind, when }) => [kind, when]),
    [["gap", "always"]],
  );
  assert.match(failed.plan.text, /forces replacement/);
  await assert.rejects(
    plan({ files: { "main.tf": "\nresource {" } }),
    (error) => error instanceof PlanError && error.diagnostics[0].line === 2,
  );
});
