import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { playgroundTests } from "./harness.mjs";
import { Playground } from "./playground.mjs";

const it = playgroundTests();
const servers = (count) => `resource "terraform_data" "server" {\n  count = ${count}\n}\n`;
const plan = (add, change, destroy) => `Plan: ${add} to add, ${change} to change, ${destroy} to destroy.`;
const terraformState = readFileSync(new URL("fixtures/shop/terraform.tfstate", import.meta.url), "utf8");

it("the plan follows typing, and Apply makes the result the next prior state", async (ui) => {
  await ui.history(servers(1));
  for (const key of ["ArrowUp", "ArrowUp", "End", "Backspace", "3"]) await ui.page.keyboard.press(key);
  await ui.planned();
  assert.equal(await ui.summary(), plan(3, 0, 0));
  assert.match(await ui.page.locator(".cm-hint").getAttribute("data-text"), /^\+ 3/);

  await ui.apply();
  assert.match(await ui.summary(), /^No changes/);
  await ui.write("Configuration", servers(2));
  assert.equal(await ui.summary(), plan(0, 0, 1));

  await ui.press("Run 1");
  assert.equal(await ui.summary(), plan(3, 0, 0));
  await ui.press("Run now");
  assert.match(await (await ui.editor("Configuration")).textContent(), /count = 2/);
});

it("broken HCL keeps the last picture, marked stale, until it is put right", async (ui) => {
  await ui.history(servers(2));
  const cards = await ui.cards();
  await ui.write("Configuration", servers('"2'));
  await ui.page.getByText("Stale").waitFor();
  await ui.page.locator(".cm-lintRange-error, .cm-lintPoint-error").first().waitFor({ state: "attached" });
  assert.match(await ui.problems.textContent(), /main\.tf:2/);
  assert.deepEqual(await ui.cards(), cards);
  assert.ok(await ui.button("Apply").isDisabled());

  await ui.write("Configuration", servers(4));
  assert.equal(await ui.summary(), plan(4, 0, 0));
  assert.equal(await ui.page.getByText("Stale").count(), 0);
});

it("a state that Terraform wrote can be pasted, however it was saved", async (ui) => {
  await ui.history("");
  for (const text of [terraformState, `\uFEFF${terraformState.replaceAll("\n", "\r\n")}`]) {
    await ui.write("Prior state", "{ broken");
    await ui.page.getByText("Stale").waitFor();
    await ui.write("Prior state", text);
    assert.equal(await ui.summary(), plan(0, 0, 4));
    await ui.page.getByText("correct-horse").waitFor({ state: "detached" });
  }
  const steps = await ui.startedSteps();
  assert.deepEqual(
    [steps[0], steps[3]],
    ["delete module.web.terraform_data.balancer", "delete terraform_data.database"],
  );
});

it("a reload keeps the draft, broken or not, and looking at an example does not replace it", async (ui, site) => {
  await ui.history(servers(1), `${servers(5)}resource "`);
  await ui.page.reload();
  await ui.planned();
  assert.match(await (await ui.editor("Configuration")).textContent(), /count = 5\}resource "$/);
  await ui.example("count-churn");
  await ui.toggle("Remote API");
  await ui.visit(site.url);
  await ui.press("Run 1");
  assert.equal(await ui.summary(), plan(1, 0, 0));
});

it("work that an example replaced comes back with Undo", async (ui) => {
  await ui.history(servers(7));
  await ui.example("count-churn");
  await ui.press("Undo");
  assert.equal(await ui.summary(), plan(7, 0, 0));
});

it("a draft that an edited example or another tab replaces stays in reach", async (ui, site) => {
  await ui.history(servers(7));
  await ui.page.reload();
  await ui.planned();
  await ui.example("count-churn");
  await ui.write("Configuration", servers(1));
  await ui.page.reload();
  await ui.planned();
  await ui.menu("Examples", "The earlier draft");
  await ui.planned();
  assert.equal(await ui.summary(), plan(7, 0, 0));
  await ui.page.reload();

  const other = new Playground(await ui.page.context().newPage());
  await other.visit(site.url);
  await other.write("Configuration", servers(8));
  await other.page.reload();
  await ui.write("Configuration", servers(9));
  await ui.page.reload();
  await ui.planned();
  assert.equal(await ui.summary(), plan(9, 0, 0));
  await ui.menu("Examples", "The earlier draft");
  await ui.planned();
  assert.equal(await ui.summary(), plan(8, 0, 0));
});

it("what was typed after an undone apply comes back, also after more typing", async (ui) => {
  await ui.history(servers(1), servers(5));
  await ui.press("Undo");
  assert.equal(await ui.summary(), plan(1, 0, 0));
  await ui.write("Configuration", servers(2));
  await ui.press("Redo");
  assert.equal(await ui.summary(), plan(4, 0, 0));
});

it("the editor's own undo never mixes two texts", async (ui) => {
  await ui.history(servers(1), servers(5));
  await ui.press("Undo");
  const editor = await ui.editor("Configuration");
  const text = await editor.textContent();
  await editor.press("ControlOrMeta+z");
  assert.equal(await editor.textContent(), text);
});

it("a closing brace goes back to its block's indentation", async (ui) => {
  await ui.history("");
  await ui.page.keyboard.type("locals {\na = 1\n}");
  const lines = (await ui.editor("Configuration")).locator(".cm-line");
  assert.deepEqual(await lines.allTextContents(), ["locals {", "  a = 1", "}"]);
});

it("a long plan is listed in parts, and a search reaches all of it", async (ui) => {
  await ui.history(servers(1000));
  await ui.tab("Plan");
  await ui.press("Show more (900 changes left)");
  await ui.button("Show more (600 changes left)").waitFor();
  assert.equal(await ui.page.locator(".plan-entry").count(), 400);
  await ui.page.getByRole("searchbox", { name: "Search addresses" }).fill("[999]");
  assert.match(await ui.page.locator(".plan-entry").textContent(), /server\[999\]/);
});

it("modules are folders of tabs, and an error leads to its file", async (ui) => {
  await ui.history('module "web" {\n  source = "./modules/web"\n}\n');
  await ui.press("New file");
  await ui.page.getByRole("textbox", { name: "File path" }).fill("modules/web/main.tf");
  await ui.page.keyboard.press("Enter");
  await ui.write("Configuration", servers("var.missing"));
  await ui.choose("Folder", "./");
  await ui.press("modules/web/main.tf:2", ui.problems);
  assert.match(await ui.page.locator(".cm-lit").textContent(), /var\.missing/);
  await ui.write("Configuration", servers(1));
  assert.deepEqual(await ui.startedSteps(), ["create module.web.terraform_data.server[0]"]);
});

it("variables and run options are controls", async (ui) => {
  await ui.history(`variable "n" {\n  type = number\n}\n${servers("var.n")}`);
  await ui.tab("Options");
  await ui.enter("n", "3");
  assert.equal(await ui.summary(), plan(3, 0, 0));
  await ui.apply();
  await ui.enter("-replace", "terraform_data.server[0], terraform_data.server[2]");
  assert.equal(await ui.summary(), plan(2, 0, 2));
  await ui.enter("-replace", "");
  await ui.choose("Mode", "Destroy");
  await ui.enter("-target", "terraform_data.server[1]");
  assert.equal(await ui.summary(), plan(0, 0, 1));
});

it("a plan past the limits is refused, and a slow one gives way to the next edit", async (ui) => {
  await ui.history(servers(2_000_000_000));
  assert.match(await ui.problems.textContent(), /main\.tf:2/);
  await ui.page.keyboard.press("ControlOrMeta+a");
  await ui.page.keyboard.insertText(servers(100_000));
  await ui.write("Configuration", servers(2));
  assert.equal(await ui.summary(), plan(2, 0, 0));
});

it("the engine that follows a stopped one plans from the same state", async (ui) => {
  await ui.history(servers(2), servers(3));
  const stopped = ui.page.workers()[0].waitForEvent("close");
  await ui.page.keyboard.press("ControlOrMeta+a");
  await ui.page.keyboard.insertText(servers(100_000));
  await ui.write("Configuration", servers(1));
  await stopped;
  assert.equal(await ui.summary(), plan(0, 0, 1));
});

it("a long list of dependencies is cut short in the table, and edited whole", async (ui) => {
  const names = Array.from({ length: 20 }, (_, index) => `terraform_data.a${index + 10}`);
  const blocks = names.map((name) => `resource "terraform_data" "${name.split(".")[1]}" {}\n`).join("");
  const configuration = `${blocks}resource "terraform_data" "z" { depends_on = [${names}] }`;
  await ui.history(configuration, configuration);
  await ui.tab("Prior state");
  await ui.page.getByText("terraform_data.a15 and 14 more").waitFor();
  await ui.press("terraform_data.z", ui.page.locator(".state-table"));
  const field = ui.page.getByRole("textbox", { name: "Depends on" });
  assert.equal(await field.inputValue(), names.join(", "));
  await ui.enter("Depends on", names.slice(1).join(", "));
  await ui.page.getByText("terraform_data.a16 and 13 more").waitFor();
  assert.equal(await field.inputValue(), names.slice(1).join(", "));
});

it("names and values stay text", async (ui) => {
  const markup = "<img src=x onerror=alert(1)>";
  await ui.history(
    `resource "terraform_data" "a" {\n  for_each = toset(["${markup}"])\n  input = each.key\n}`,
  );
  for (const view of ["Objects", "Order", "Plan"]) {
    await ui.tab(view);
    assert.ok((await ui.page.getByRole("main").textContent()).includes(markup), view);
    assert.equal(await ui.page.locator("img[onerror]").count(), 0);
  }
});
