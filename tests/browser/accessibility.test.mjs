import assert from "node:assert/strict";
import axe from "axe-core";
import { openLesson, projectFile } from "./handover.mjs";
import { playgroundTests } from "./harness.mjs";

const it = playgroundTests();

/** Each goes on from the one before. */
const SCENES = {
  "first visit": () => {},
  "a hazard strikes": (ui) => ui.press("Go to the end"),
  order: (ui) => ui.tab("Order"),
  why: (ui) => ui.page.locator(".card").first().click(),
  addresses: (ui) => ui.example("count-churn"),
  plan: (ui) => ui.tab("Plan"),
  state: (ui) => ui.tab("Prior state"),
  options: (ui) => ui.tab("Options"),
  cycle: (ui) => ui.example("cycle"),
  error: (ui) => ui.write("Configuration", "resource {"),
  question: (ui) => openLesson(ui, "The flag spreads"),
  lesson: async (ui) => {
    await ui.press("Just show me");
    await ui.press("Go to the start");
    await ui.press("Hint");
  },
  share: async (ui) => {
    await ui.press("Share");
    await ui.button("Copy link").waitFor();
  },
  "lesson form": async (ui) => {
    await ui.press("Close");
    await ui.menu("Lessons", "Make this a lesson");
  },
  presenting: async (ui) => {
    await ui.press("Close");
    await ui.press("Present");
  },
};

for (const colorScheme of ["light", "dark"]) {
  it(`axe-core finds no serious violation in the ${colorScheme} theme`, { colorScheme }, async (ui) => {
    await ui.page.evaluate(axe.source);
    const found = [];
    for (const [scene, enter] of Object.entries(SCENES)) {
      await enter(ui);
      const { violations } = await ui.page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
      for (const { id, nodes } of violations.filter(
        ({ impact }) => impact === "serious" || impact === "critical",
      )) {
        found.push(...nodes.map((node) => `${scene}: ${id} at ${node.target}: ${node.failureSummary}`));
      }
    }
    assert.deepEqual(found, []);
  });
}

it("the timeline's text form has every step that the narration announces", async (ui) => {
  const server = (image) => `resource "terraform_data" "server" { triggers_replace = ${image} }`;
  await ui.history(server(1), server(2));
  const announced = await ui.walk();
  await ui.button("Timeline as text").click();
  assert.deepEqual(await ui.page.getByRole("dialog").getByRole("listitem").allTextContents(), announced);
});

it("a lesson can be finished and shared with the keyboard alone", async (ui) => {
  const { keyboard } = ui.page;
  async function reach(target) {
    await target.waitFor();
    for (let presses = 0; presses < 120; presses++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      // Escape lets Tab leave the editor.
      if (await ui.page.locator(".cm-focused").count()) await keyboard.press("Escape");
      await keyboard.press("Tab");
    }
    assert.fail(`Tab never reaches ${target}`);
  }
  async function press(name) {
    await reach(ui.page.getByRole("button", { name }));
    await keyboard.press("Enter");
    await ui.planned();
  }
  for (const name of [/^Lessons$/, "Known after apply", /^2$/, /^Check$/]) await press(name);
  await ui.page.getByText("Right.").waitFor();

  await reach(ui.page.getByRole("textbox", { name: "Configuration" }));
  await keyboard.press("ControlOrMeta+a");
  await keyboard.insertText(
    projectFile("www/lessons/05-known-after-apply.md").match(/## Solution.*?main\.tf\n(.*?)```/s)[1],
  );
  await ui.page.getByText("Lesson done.").waitFor();

  await press(/^Share$/);
  await reach(ui.button("Copy link"));
  await keyboard.press("Escape");
  await ui.page.locator("button:focus", { hasText: "Share" }).waitFor();
});
