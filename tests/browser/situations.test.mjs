// The built-in examples, each from the surprise through the explanation to the fix.
import assert from "node:assert/strict";
import { playgroundTests } from "./harness.mjs";

const it = playgroundTests();
const DELETE_FIRST = ["delete terraform_data.server[1]", "update terraform_data.balancer"];
const dangles = async (ui) =>
  (await ui.walk(() => ui.page.locator(".arrow.is-dangling").count())).some(Boolean);
const finds = (ui, text) => ui.findings.getByText(text).first().waitFor();
const isSafe = (ui) => finds(ui, /^no hazard$/);

async function useFix(ui, title) {
  const offer = ui.findings
    .locator(".notice", { has: ui.page.locator("summary", { hasText: title }) })
    .first();
  await ui.press("Use this fix", offer);
}

async function endsWithFailure(ui) {
  await ui.tab("Order");
  await ui.press("Go to the end");
  return (await ui.cards()).some((card) => card.endsWith(", failed"));
}

it("the first visit shows a delete before its dependent's update, and a checked fix turns them around", async (ui) => {
  assert.ok(await dangles(ui));
  assert.match((await ui.walk()).join("\n"), /Deleting terraform_data\.server\[1\]/);
  assert.deepEqual(await ui.startedSteps(), DELETE_FIRST);
  await finds(ui, "In use, always");

  await ui.findings.locator("summary").first().click();
  await finds(ui, /\+\s+create_before_destroy = true/);
  await ui.press("Before and after");
  await ui.page.getByRole("region", { name: "With the fix" }).getByText("Wave 2").waitFor();
  assert.deepEqual(
    await ui.cards(),
    [...DELETE_FIRST, ...DELETE_FIRST.toReversed()].map((step) => `${step}, done`),
  );
  await ui.press("Stop comparing");

  await useFix(ui, "create_before_destroy");
  await isSafe(ui);
  assert.deepEqual(await ui.startedSteps(), DELETE_FIRST.toReversed());
  assert.match(await (await ui.editor("Configuration")).textContent(), /# was 2.*create_before_destroy/);
  await ui.press("Undo");
  assert.deepEqual(await ui.startedSteps(), DELETE_FIRST);
});

it("with create_before_destroy, no arrow ever dangles", async (ui) => {
  await ui.example("delete-last");
  await ui.tab("Objects");
  assert.ok(!(await dangles(ui)));
  assert.deepEqual(await ui.startedSteps(), DELETE_FIRST.toReversed());
});

it("the remote API refuses to delete a schedule that a policy uses, until the fix", async (ui) => {
  await ui.example("on-call");
  await finds(ui, "pagerduty_escalation_policy.pager");
  await ui.press("Watch it fail");
  await ui.press("Go to the end");
  await ui.button("pagerduty_schedule.weekly, failed").waitFor();
  await ui.button("pagerduty_escalation_policy.pager, skipped").waitFor();
  assert.ok(await endsWithFailure(ui));
  while (!(await ui.findings.getByText("no hazard", { exact: true }).count())) await ui.press("Use this fix");
  assert.ok(await ui.page.getByRole("switch", { name: "Remote API" }).isChecked());
  assert.ok(!(await endsWithFailure(ui)));
});

it("create_before_destroy spreads to dependencies, whose old objects are deposed", async (ui) => {
  await ui.example("cbd-spreads");
  await ui.tab("Objects");
  const inherited = await ui.walk(() => ui.page.getByText("CBD inherited").count());
  assert.ok(inherited[0] === 0 && inherited.at(-1) > 0);
  assert.ok((await ui.walk(() => ui.cards())).flat().includes("terraform_data.network, deposed"));
  await ui.press("terraform_data.network");
  await ui.why.getByText("false").first().waitFor();
});

it("create_before_destroy is remembered in state, which Terraform 0.12 did not do", async (ui) => {
  const steps = ["update terraform_data.listener", "delete terraform_data.certificate"];
  await ui.example("cbd-remembered");
  assert.deepEqual(await ui.startedSteps(), steps);
  await ui.choose("Behaves like", "Terraform 0.12");
  assert.deepEqual(await ui.startedSteps(), steps.toReversed());
  await ui.choose("Behaves like", "Terraform 1.15");

  await ui.tab("Prior state");
  await ui.press("terraform_data.certificate");
  await ui.announced(() => ui.toggle("create_before_destroy"));
  assert.deepEqual(await ui.startedSteps(), steps.toReversed());
  await useFix(ui, "create_before_destroy");
  assert.deepEqual(await ui.startedSteps(), steps);
});

it("count churns addresses where for_each does not, and both ways out leave one delete", async (ui) => {
  const oneDelete = "Plan: 0 to add, 0 to change, 1 to destroy.";
  await ui.example("for-each-steady");
  assert.equal(await ui.summary(), oneDelete);
  await ui.example("count-churn");
  assert.equal(await ui.summary(), "Plan: 2 to add, 0 to change, 3 to destroy.");
  const slid = await ui.walk(() => ui.page.locator(".value.is-sliding.tone-replace").allTextContents());
  assert.deepEqual([slid[0], slid.at(-1)], [[], ["blue", "grey"]]);

  await useFix(ui, "for_each");
  assert.equal(await ui.summary(), oneDelete);
  await ui.press("Undo");

  await ui.tab("Prior state");
  await ui.press("null_resource.zone[1]");
  await ui.announced(() => ui.press("Swap with next"));
  assert.match(
    await ui.page.getByLabel("Commands", { exact: true }).first().textContent(),
    /terraform state mv 'null_resource\.zone\[/,
  );
  await ui.press("null_resource.zone[2]");
  await ui.announced(() => ui.press("Swap with next"));
  assert.equal(await ui.summary(), oneDelete);
});

it("the last data source leaves the state with no action, but not under HCP Terraform", async (ui) => {
  await ui.example("data-only");
  await ui.choose("Behaves like", "Terraform 1.15");
  assert.deepEqual(await ui.startedSteps(), []);
  await ui.state.getByText("0 entries").waitFor();

  await ui.choose("Behaves like", "HCP Terraform");
  await finds(ui, "public reports");
  await ui.apply();
  await ui.state.getByText("1 entry").waitFor();
  await ui.findings.locator(".tone-delete", { hasText: "Delete workspace" }).waitFor();
  await useFix(ui, /destroy/i);
  await ui.apply();
  await ui.findings.locator(".tone-create", { hasText: "Delete workspace" }).waitFor();
});

it("one click loses a race, and the rule that makes it one can be edited", async (ui) => {
  await ui.example("rename-race");
  await ui.press("Lose the race");
  assert.ok(await endsWithFailure(ui));
  await ui.tab("Options");
  await ui.enter("Attribute", "id");
  await isSafe(ui);
});

it("a name clash fails the create", async (ui) => {
  await ui.example("name-clash");
  await finds(ui, "Name clash, always");
  await ui.tab("Objects");
  await ui.press("Show me");
  await ui.page.getByText("its name is taken").waitFor();
  await ui.press("Watch it fail");
  assert.ok(await endsWithFailure(ui));
});

for (const name of ["what-if-no-spread", "what-if-updates-first"]) {
  it(`${name} ends in a cycle, which Terraform's own rule avoids`, async (ui) => {
    await ui.example(name);
    await ui.page.getByRole("group", { name: "Cycle" }).waitFor();
    await ui.press("Restore the rule");
    assert.match(await ui.summary(), /^Plan:/);
  });
}
