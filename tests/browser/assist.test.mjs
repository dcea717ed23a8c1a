import assert from "node:assert/strict";
import { playgroundTests } from "./harness.mjs";

const it = playgroundTests();

/** Types, and then picks an item of the list that opens. */
async function pick({ page }, typed, label) {
  await page.keyboard.type(typed);
  const name = new RegExp(`^${label}`);
  await page.getByRole("listbox", { name: "Completions" }).getByRole("option", { name }).first().click();
}

it("the editor completes a block, a catalogued type, an argument and a reference", async (ui) => {
  await ui.history('resource "aws_vpc" "main" {}\n');
  const editor = await ui.editor("Configuration");
  await editor.press("ControlOrMeta+End");
  await pick(ui, "reso", "resource");
  await pick(ui, "aws_subn", "aws_subnet");
  await ui.page.keyboard.press("Tab");
  await ui.page.keyboard.type("a");
  await ui.page.keyboard.press("Tab");
  await pick(ui, "vpc", "vpc_id");
  await pick(ui, "aws_v", "aws_vpc.main");
  await pick(ui, ".i", "id");
  await ui.planned();
  assert.deepEqual((await editor.locator(".cm-line").allTextContents()).slice(1), [
    'resource "aws_subnet" "a" {',
    "  vpc_id = aws_vpc.main.id",
    "}",
  ]);
  assert.equal(await ui.summary(), "Plan: 2 to add, 0 to change, 0 to destroy.");
});

it("Tab takes an item inside a snippet too", async (ui) => {
  await ui.history("");
  await pick(ui, "reso", "resource");
  await ui.page.keyboard.type("terraform_da");
  await ui.page.getByRole("option", { name: /^terraform_data/ }).waitFor();
  // The list ignores keys for a moment after it opens.
  await ui.page.waitForTimeout(200);
  await ui.page.keyboard.press("Tab");
  assert.match(await (await ui.editor("Configuration")).textContent(), /^resource "terraform_data" /);
});

it("hovering over an argument tells whether it forces replacement, also in broken text", async (ui) => {
  await ui.history('resource "aws_subnet" "a" {\n  vpc_id = "open\n');
  await (await ui.editor("Configuration")).getByText("vpc_id").hover();
  assert.equal(
    await ui.page.getByRole("tooltip").textContent(),
    "vpc_id: string, required\nA change forces replacement.",
  );
});
