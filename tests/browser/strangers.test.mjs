// The harness fails a test whose page throws, breaks its security policy or asks another origin for anything.
import assert from "node:assert/strict";
import { downloaded, fragmentOf, open } from "./handover.mjs";
import { playgroundTests } from "./harness.mjs";

const it = playgroundTests();
const MARKUP = "<img id=planted src=/planted onerror=alert(1)><script id=planted>alert(1)</script>";
const files = {
  "main.tf": `resource "terraform_data" "a" {
    for_each = toset([${JSON.stringify(MARKUP)}])
    input    = each.key
  }
  resource "terraform_data" "b" { input = values(terraform_data.a)[0].id }\n`,
  [`${MARKUP.replaceAll("/", "")}.tf`]: "",
};

async function assertOnlyText(page, within = page.locator("body")) {
  assert.equal(await page.locator("#planted, img[src], [href^=javascript], iframe").count(), 0);
  assert.match(await within.textContent(), /<img id=planted/);
}

it("names and values from a link stay text in every view, dialog and export", async (ui, site) => {
  await open(ui, site.url + fragmentOf({ files, step: 999 }));
  for (const view of ["Objects", "Order", "Addresses", "Plan", "Prior state", "Options"]) {
    await ui.tab(view);
    await assertOnlyText(ui.page);
  }
  for (const dialog of ["Timeline as text", "Share", "Export"]) {
    await ui.page.keyboard.press("Escape");
    await ui.button(dialog).click();
    await ui.page.getByRole("dialog").getByRole("listitem").first().waitFor();
    await assertOnlyText(ui.page, ui.page.getByRole("dialog"));
  }
  const { buffer } = await downloaded(ui, "SVG");
  await ui.page.goto(`data:image/svg+xml;base64,${buffer.toString("base64")}`);
  await assertOnlyText(ui.page, ui.page.locator("svg"));
});

it("a lesson's Markdown becomes no markup and loads nothing", async (ui, site) => {
  const words = `${MARKUP}\n\n![pixel](/planted.png) [run](javascript:alert(1)) <iframe src="/planted"></iframe>`;
  const sections = ["Predict", "Reveal", "Goal", "Hint"].map((name) => `## ${name}\n\n${words}\n\n`);
  const course = `<!-- planwalk-lesson 1 -->\n# ${MARKUP}\n\n${words}\n\n## Start\n\`\`\`hcl main.tf\n${files["main.tf"]}\`\`\`
${sections[0]}- [x] a ${MARKUP}\n\n${sections[1]}${sections[2]}\`\`\`goal\nstate has ${MARKUP}\n\`\`\`\n${sections[3]}`;
  const asked = [];
  ui.page.on("request", (request) => asked.push(new URL(request.url()).pathname));
  await open(ui, site.url + fragmentOf({ course }));
  await assertOnlyText(ui.page, ui.page.getByRole("group", { name: "Answers" }));
  await ui.press("Just show me");
  await ui.press("Hint");
  await ui.button("Lessons").click();
  await assertOnlyText(ui.page, ui.page.getByRole("list", { name: "Goal" }));
  assert.deepEqual(
    asked.filter((path) => path.includes("planted")),
    [],
  );
});

it("an iframe's address cannot make it load from another origin", async (ui, site) => {
  await ui.page.goto(`${site.url}embed.html?src=${site.url.replace("127.0.0.1", "localhost")}course.md`);
  await ui.page.getByText("src must be on the same site").waitFor();
});
