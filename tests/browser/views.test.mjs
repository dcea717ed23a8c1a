import assert from "node:assert/strict";
import { playgroundTests } from "./harness.mjs";

const it = playgroundTests();

/** What is wrong with the layout: labels that are cut off, cards that overlap, a page that scrolls sideways. */
function layoutFaults() {
  const faults = [];
  for (const label of document.querySelectorAll(".card-lines > *, .slot > span, .value > span, .shell")) {
    if (label.scrollWidth > label.clientWidth + 1) faults.push(`cut off: ${label.textContent.slice(0, 40)}`);
  }
  const boxes = [...document.querySelectorAll(".card, .slot")].map((card) => [
    card.title,
    card.getBoundingClientRect(),
  ]);
  for (const [index, [name, a]] of boxes.entries()) {
    const hit = boxes
      .slice(0, index)
      .find(([, b]) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
    if (hit) faults.push(`${name} overlaps ${hit[0]}`);
  }
  return faults;
}

for (const viewport of [
  { width: 1280, height: 720 },
  { width: 360, height: 740 },
]) {
  it(`no example has a cut-off or overlapping label, ${viewport.width} pixels wide`, {
    viewport,
  }, async (ui) => {
    const names = await ui.page
      .locator("[data-example]")
      .evaluateAll((chips) => chips.map((chip) => chip.dataset.example));
    assert.ok(names.length >= 5);
    for (const name of names) {
      await ui.example(name);
      await ui.press("Go to the end");
      for (const view of ["Objects", "Order", "Addresses"]) {
        await ui.tab(view);
        assert.deepEqual(await ui.page.evaluate(layoutFaults), [], `${name}, ${view}`);
      }
    }
  });
}

it("the timeline plays, steps both ways and takes keys", async (ui) => {
  const story = await ui.walk();
  await ui.press("Previous step");
  assert.equal(await ui.narration.textContent(), story.at(-2));
  await ui.page.keyboard.press("Home");
  await ui.press("Next step");
  assert.equal(await ui.narration.textContent(), story[1]);
  await ui.page.getByRole("slider", { name: "Position" }).fill("3");
  assert.equal(await ui.narration.textContent(), story[3]);

  await ui.choose("Speed", "16×");
  await ui.press("Play");
  await ui.narration.getByText(story.at(-1)).waitFor();
  await ui.button("Play").waitFor();
});

it("the main controls are found by name alone, and Space plays the example just chosen", async (ui) => {
  await ui.findings.locator(".fix").waitFor();
  for (const name of ["Play", "Next step", "Previous step", "Apply"]) {
    assert.equal(await ui.page.getByRole("button", { name }).count(), 1, name);
  }
  await ui.example("cbd-spreads");
  await ui.page.keyboard.press("Space");
  await ui.button("Pause").waitFor();
});

it("the examples play before the engine has arrived", async (ui, site) => {
  await ui.page.context().route(/engine\.wasm/, () => {});
  await ui.visit(site.url);
  await ui.example("cbd-spreads");
  assert.equal((await ui.startedSteps()).length, 6);
});

it("the Plan view reads like Terraform's", async (ui) => {
  await ui.example("count-churn");
  await ui.tab("Plan");
  const text = await ui.page.getByRole("group", { name: "Plan text" }).textContent();
  assert.match(text, /# null_resource\.zone\[1\] must be replaced/);
  assert.match(text, /"green" -> "blue"/);
  assert.match(text, /# forces replacement/);
});

it("a step says why it waits and lights up the cause, and two steps say what orders them", async (ui) => {
  await ui.example("cbd-spreads");
  await ui.tab("Order");
  await ui.press("create terraform_data.subnet");
  await ui.why.getByText("Waits for create terraform_data.network").waitFor();
  assert.match(await ui.page.locator(".cm-lit").textContent(), /terraform_data\.network\.id/);
  await ui.press("create terraform_data.server");
  await ui.why.getByText("this order").waitFor();
  await ui.press("main.tf:14", ui.why);
  assert.match(await ui.page.locator(".cm-lit").textContent(), /terraform_data\.subnet\.id/);

  await ui.history('resource "terraform_data" "a" {}\nresource "terraform_data" "b" {}');
  await ui.press("create terraform_data.a");
  await ui.press("create terraform_data.b");
  await ui.why.getByText("either order").waitFor();
});

it("a step that is made to fail skips what waits for it, and the next plan starts from there", async (ui) => {
  await ui.history(
    'resource "terraform_data" "a" {}\nresource "terraform_data" "b" {\n  input = terraform_data.a.id\n}',
  );
  await ui.tab("Order");
  await ui.press("create terraform_data.a");
  await ui.toggle("Make the create fail");
  await ui.press("Go to the end");
  assert.deepEqual(await ui.cards(), ["create terraform_data.a, failed", "create terraform_data.b, skipped"]);
  await ui.apply();
  assert.match(await ui.state.textContent(), /terraform_data\.a\s*tainted/);
  assert.equal(await ui.summary(), "Plan: 2 to add, 0 to change, 1 to destroy.");
});

it("parallelism bounds what runs at once, and a reshuffle gives another schedule", async (ui) => {
  await ui.history('resource "terraform_data" "a" {\n  count = 6\n}');
  await ui.tab("Options");
  await ui.enter("Parallelism", "2");
  const steps = await ui.startedSteps();
  const running = await ui.walk(() => ui.page.locator(".card.is-running").count());
  assert.equal(Math.max(...running), 2);
  await ui.press("Reshuffle");
  const shuffled = await ui.startedSteps();
  assert.notDeepEqual(shuffled, steps);
  assert.deepEqual(shuffled.toSorted(), steps);
});

it("a cycle is drawn as a loop, and its fix gives a plan", async (ui) => {
  await ui.example("cycle");
  const links = await ui.page.getByRole("group", { name: "Cycle" }).getByRole("listitem").allTextContents();
  assert.ok(
    links.length >= 3 && links.every((link) => /waits for the (next|first)\. \S/.test(link)),
    links.join("\n"),
  );
  await ui.press("Use this fix");
  assert.match(await ui.summary(), /^Plan:/);
});

it("a large plan folds, and search, focus and zoom get at its parts", async (ui) => {
  await ui.history(`resource "terraform_data" "zone" {}
resource "terraform_data" "server" {
  count = 40
  input = terraform_data.zone.id
}
resource "terraform_data" "other" {}`);
  await ui.tab("Order");
  assert.equal((await ui.cards()).length, 3);
  await ui.page.getByRole("searchbox").fill("server[17]");
  await ui.press("create terraform_data.server[17]");
  await ui.press("Focus");
  await ui.page.getByRole("searchbox").fill("");
  assert.deepEqual(await ui.cards(), ["create terraform_data.zone", "create terraform_data.server[17]"]);

  const width = async () => (await ui.page.locator(".card").first().boundingBox()).width;
  const fitted = await width();
  await ui.press("Zoom in");
  assert.ok((await width()) > fitted);
  await ui.page.getByRole("button", { name: "Focus:" }).click();
  await ui.press("server ×40");
  assert.equal((await ui.cards()).length, 42);
});
