import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { folderWith } from "./handover.mjs";
import { playgroundTests, serve } from "./harness.mjs";

const it = playgroundTests();
const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
const SECRET = "correct-horse";
const SHOP_STEPS = [
  "delete module.web.terraform_data.server[1]",
  "update module.web.terraform_data.balancer",
];

async function open(ui, input, files) {
  await ui.page.getByLabel(input).setInputFiles(files);
  await ui.button("Keep in this browser").waitFor();
  await ui.planned();
}

const stored = (ui) => ui.page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));

for (const [input, name] of [
  ["Folder to open", "shop"],
  ["Files to open", "shop.zip"],
  ["Files to open", "shop.tfplan"],
]) {
  it(`${name} opens with Terraform's order`, async (ui) => {
    await open(ui, input, fixture(name));
    assert.deepEqual(await ui.startedSteps(), SHOP_STEPS);
  });
}

it("planwalk serve opens on its folder", async (ui) => {
  const shop = await serve(fixture("shop"));
  try {
    await ui.visit(shop.url);
    assert.deepEqual(await ui.startedSteps(), SHOP_STEPS);
  } finally {
    shop.stop();
  }
});

it("a dropped state joins the configuration, and a useless file changes nothing", async (ui) => {
  const drop = async (name, text) => {
    const dataTransfer = await ui.page.evaluateHandle(
      ([name, text]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
      },
      [name, text],
    );
    await (await ui.editor("Configuration")).dispatchEvent("drop", { dataTransfer });
  };
  await ui.history('resource "terraform_data" "new" {}');
  assert.match(await ui.announced(() => drop("notes.txt", "hello")), /notes\.txt/);
  await ui.announced(() =>
    drop("terraform.tfstate", readFileSync(fixture("shop/terraform.tfstate"), "utf8")),
  );
  assert.equal(await ui.summary(), "Plan: 1 to add, 0 to change, 4 to destroy.");
});

it("opened files are stored only on request", async (ui) => {
  await open(ui, "Folder to open", fixture("shop"));
  await ui.apply();
  await ui.page.reload();
  await ui.planned();
  assert.ok(!(await stored(ui)).includes("database"));

  await open(ui, "Folder to open", fixture("shop"));
  await ui.press("Keep in this browser");
  await ui.page.reload();
  await ui.planned();
  assert.deepEqual(await ui.startedSteps(), SHOP_STEPS);
});

it("opened files show their plan and their variable files, and edits are not left without a question", async (ui) => {
  const folder = folderWith({
    "main.tf": 'variable "n" {}\nvariable "zone" {\n  default = "north"\n}\n',
    "terraform.tfvars": "n = 2\n",
  });
  await open(ui, "Folder to open", folder);
  assert.match(await ui.narration.textContent(), /^No changes/);
  await ui.tab("Options");
  await ui.page.getByText("terraform.tfvars is always read.").waitFor();
  const hint = (name) => ui.page.getByRole("textbox", { name, exact: true }).getAttribute("placeholder");
  assert.deepEqual([await hint("n"), await hint("zone")], ["set in terraform.tfvars", "north"]);

  const asks = () => ui.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  assert.equal(await asks(), false);
  await ui.write("Configuration", "# edited");
  assert.equal(await asks(), true);
});

it("a secret shows in no view, and survives an edit of the masked state", async (ui) => {
  await open(ui, "Folder to open", fixture("shop"));
  const editor = await ui.editor("Prior state");
  await editor.press("ControlOrMeta+Home");
  await ui.page.keyboard.type("x");
  await ui.page.getByText("Stale").waitFor();
  await ui.tab("Objects");
  assert.ok(!(await ui.page.content()).includes(SECRET));
  await editor.press("Backspace");
  await ui.page.keyboard.type(" ");
  await ui.page.getByText("Stale").waitFor({ state: "detached" });
  await ui.planned();
  assert.equal(await ui.summary(), "Plan: 0 to add, 1 to change, 1 to destroy.");

  await ui.tab("Options");
  await ui.choose("Mode", "Destroy");
  await ui.page.getByRole("button", { name: "terraform_data.database" }).click();
  await ui.why.getByText("sensitive").waitFor();
  await ui.editor("Prior state");
  for (const view of ["Objects", "Order", "Addresses", "Plan"]) {
    await ui.tab(view);
    assert.ok(!(await ui.page.content()).includes(SECRET), view);
  }
  await ui.toggle("Show sensitive values");
  await ui.page.getByText(SECRET).waitFor();
});

it("a provider's catalogue loads when a configuration first uses it", async (ui) => {
  const catalogs = [];
  ui.page.on("request", (request) => catalogs.push(...(request.url().match(/catalog\/[^?]*/) ?? [])));
  const network = (range) => `resource "aws_vpc" "main" {\n  cidr_block = "${range}"\n}`;
  await ui.history(network("10.0.0.0/16"), network("10.1.0.0/16"));
  assert.equal(await ui.summary(), "Plan: 1 to add, 0 to change, 1 to destroy.");
  assert.deepEqual([...new Set(catalogs)], ["catalog/aws.txt"]);
});

it("what planwalk cannot know is asked, and one click answers", async (ui) => {
  const widget = (size) => `resource "acme_widget" "a" {\n  size = ${size}\n}`;
  await ui.history(widget(1), widget(2));
  assert.equal(await ui.summary(), "Plan: 0 to add, 1 to change, 0 to destroy.");
  await ui.press("It forces replacement");
  assert.equal(await ui.summary(), "Plan: 1 to add, 0 to change, 1 to destroy.");

  await ui.history(
    'data "acme_zones" "all" {}\nresource "terraform_data" "a" {\n  count = length(data.acme_zones.all.names)\n}',
  );
  await ui.enter("Result, as JSON", '{"names": ["north", "south"]}');
  assert.equal(await ui.summary(), "Plan: 2 to add, 0 to change, 0 to destroy.");
});
