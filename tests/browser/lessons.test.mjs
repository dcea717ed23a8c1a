import assert from "node:assert/strict";
import jsQR from "jsqr";
import { downloaded, open, openLesson } from "./handover.mjs";
import { playgroundTests } from "./harness.mjs";

const it = playgroundTests();
const lesson = (ui) => ui.page.getByRole("complementary", { name: "Lesson" });
const answer = (ui, name) =>
  ui.page.getByRole("group", { name: "Answers" }).getByRole("button", { name }).click();
const unmet = (ui) => lesson(ui).getByRole("img", { name: "Not met:" }).count();
const servers = (count, flag) => `resource "terraform_data" "server" {
  count = ${count}
  input = "web-\${count.index}"
  lifecycle { create_before_destroy = ${flag} }
}
resource "terraform_data" "balancer" { input = terraform_data.server[*].id }
`;

it("a learner predicts, takes hints, finishes a lesson in two runs, and keeps the progress", async (ui, site) => {
  await openLesson(ui, "Delete or update first");
  assert.equal(await ui.page.locator(".stage, .cm-hint").filter({ visible: true }).count(), 0);
  await answer(ui, "update");
  await answer(ui, "delete");
  await ui.press("Check");
  await lesson(ui).getByText("Not quite.").waitFor();

  await ui.press("Hint");
  await lesson(ui).getByText("moves a delete to the end").waitFor();
  await ui.write("Configuration", servers(1, true));
  assert.equal(await unmet(ui), 1);
  await ui.write("Configuration", servers(2, true));
  await ui.apply();
  await ui.write("Configuration", servers(1, true));
  await lesson(ui).getByText("Lesson done.").waitFor();

  await ui.press("Next lesson");
  await ui.page.waitForURL(/#lesson=the-state-remembers$/);
  await open(ui, site.url);
  await ui.button("Lessons").click();
  await ui.page.getByRole("button", { name: "Delete or update first done" }).waitFor();
  assert.equal(await ui.page.evaluate(() => localStorage.getItem("planwalk.draft")), null);
});

it("showing the solution meets the goal, and earns no progress", async (ui, site) => {
  await open(ui, `${site.url}#lesson=count-shifts-keys-stay`);
  await answer(ui, "3");
  await ui.press("Check");
  await lesson(ui).getByText("Right.").waitFor();
  await ui.announced(() => ui.button("Show the solution").click());
  assert.equal(await unmet(ui), 0);
  await ui.button("Lessons").click();
  await ui.page.getByText(/^0 of \d+ done/).waitFor();
});

it("a teacher turns a scenario into a lesson, and hands the course out as a link and a file", async (ui, site) => {
  await ui.history(servers(2, false), servers(1, false));
  await ui.menu("Lessons", "Make this a lesson");
  await ui.page.getByLabel("Title").fill("Keep both");
  await ui.page.getByLabel("Goals").fill("no deleting");
  await ui.button("Add to my course").click();
  assert.match(await ui.page.getByRole("alert").textContent(), /"no deleting" is no goal/);
  await ui.page.getByLabel("Goals").fill("no delete");
  await ui.button("Add to my course").click();
  await ui.press("Just show me");
  await ui.write("Configuration", servers(2, false));
  await ui.announced(() => ui.button("Keep as the solution").click());

  await ui.menu("Lessons", "My course…");
  const file = await downloaded(ui, "Download");
  await ui.button("Make a link").click();
  const link = await ui.page.getByRole("textbox", { name: "The link" }).inputValue();
  await ui.page.evaluate(() => localStorage.clear());

  await open(ui, link);
  await ui.press("Just show me");
  assert.equal(await unmet(ui), 1);
  await ui.announced(() => ui.button("Show the solution").click());
  assert.equal(await unmet(ui), 0);

  await open(ui, site.url);
  await ui.page.getByLabel("Files to open").setInputFiles({ ...file, mimeType: "text/markdown" });
  await ui.page.getByRole("heading", { name: "Keep both" }).waitFor();
});

it("a presenter gets large type, a QR code that scans, and a whole lesson on one key", async (ui, site) => {
  const { page } = ui;
  const size = () =>
    page.locator(".shell").evaluate((shell) => Number.parseFloat(getComputedStyle(shell).fontSize));
  await openLesson(ui, "A replacement is two steps");
  const usual = await size();
  await ui.press("Present");
  assert.ok((await size()) > usual * 1.2);

  await ui.button("QR code").click();
  const png = await page.getByRole("img", { name: "QR code" }).screenshot();
  const pixels = await page.evaluate(
    async (bytes) => {
      const context = new OffscreenCanvas(200, 200).getContext("2d");
      context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0, 200, 200);
      return [...context.getImageData(0, 0, 200, 200).data];
    },
    [...png],
  );
  assert.equal(
    jsQR(new Uint8ClampedArray(pixels), 200, 200).data,
    `${site.url}#lesson=a-replacement-is-two-steps`,
  );
  await ui.button("Close").click();

  await page.keyboard.press("b");
  await page.locator(".blank-screen").waitFor();
  await page.keyboard.press("PageDown");
  await page.keyboard.press("PageDown");
  await lesson(ui).getByText("The old server goes first.").waitFor();
  await page.keyboard.press("PageDown");
  await page.getByText(/^1 \/ \d+$/).waitFor();
  for (const next of ["The old server is set aside", "Known after apply"]) {
    await ui.planned();
    await page.keyboard.press("End");
    await page.keyboard.press("PageDown");
    await lesson(ui).getByText(next).waitFor();
  }
  await page.keyboard.press("Escape");
  await ui.button("Present").waitFor();
});
