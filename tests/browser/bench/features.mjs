// Each feature of the page, from the user's action until its result is in the document.
import { join } from "node:path";
import { folderWith, planwalk } from "../handover.mjs";
import { root } from "../harness.mjs";
import { layers } from "./layers.mjs";

const RUNS = 5;
const CHURN = (first) => `locals {
  names = [for i in range(${first}, 50) : "n\${i}"]
}
resource "terraform_data" "shifted" {
  count            = length(local.names)
  triggers_replace = local.names[count.index]
}
`;

export async function timeFeatures(ui, sizes) {
  const savedPlan = join(root, "tests/browser/fixtures/shop.tfplan");
  console.log(`opening a small saved plan: ${await median(() => opening(ui, "Files to open", savedPlan))}`);
  for (const instances of sizes) {
    const folder = appliedFolder(instances);
    const features = {
      "opening a folder": () => opening(ui, "Folder to open", folder),
      fixes: () => fixes(ui, folder),
      completion: () => completion(ui),
      Compare: () => compare(ui),
      Share: () => share(ui),
      "Export as SVG": () => exportSvg(ui),
      Apply: () => apply(ui),
    };
    for (const [name, feature] of Object.entries(features)) {
      console.log(`${name}, ${instances} instances: ${await median(feature)}`);
    }
  }
}

/** The layers, and beside them a counted list that has shifted, so that there are fixes to find. */
function appliedFolder(instances) {
  const folder = folderWith({ "main.tf": layers(instances, 1), "list.tf": CHURN(0) });
  planwalk(folder, "simulate", "--state", "/dev/null", "--state-out", "terraform.tfstate");
  return folderWith({ "main.tf": layers(instances, 2), "list.tf": CHURN(1) }, folder);
}

async function median(feature) {
  const times = [];
  while (times.length < RUNS) times.push(await feature());
  return `${times.sort((a, b) => a - b)[RUNS >> 1].toFixed(0)} ms`;
}

/** The time in the page from the last `event` that `act` causes until `selector` matches. */
async function timed({ page }, event, selector, act) {
  await page.evaluate(
    ([event, selector]) => {
      let start;
      const watching = new AbortController();
      const begin = () => {
        start = performance.now();
      };
      addEventListener(event, begin, { capture: true, signal: watching.signal });
      window.took = new Promise((resolve) => {
        new MutationObserver((_, observer) => {
          if (start === undefined || !document.querySelector(selector)) return;
          observer.disconnect();
          watching.abort();
          resolve(performance.now() - start);
        }).observe(document, { subtree: true, childList: true, attributes: true });
      });
    },
    [event, selector],
  );
  await act();
  return page.evaluate(() => window.took);
}

async function opening(ui, input, path, until = "[data-planning=false] .banner") {
  await ui.example("delete-first");
  return timed(ui, "change", until, () => ui.page.getByLabel(input).setInputFiles(path));
}

/** This includes opening, and the pause that the search waits for. */
const fixes = (ui, folder) => opening(ui, "Folder to open", folder, ".shell:has(.banner) .fix");

async function completion(ui) {
  await (await ui.editor("Configuration")).press("ControlOrMeta+End");
  await ui.page.keyboard.press("Enter");
  await ui.planned();
  const time = await timed(ui, "keydown", ".cm-tooltip-autocomplete", () => ui.page.keyboard.press("r"));
  await ui.page.keyboard.press("Backspace");
  await ui.planned();
  return time;
}

async function compare(ui) {
  const time = await timed(ui, "click", ".side + .side .card", () => ui.menu("Compare", "OpenTofu"));
  await ui.press("Stop comparing");
  return time;
}

/** A scenario that is too large for a link ends in a refusal. */
async function share(ui) {
  const time = await timed(ui, "click", "dialog :is(.copyable, [role=alert])", () =>
    ui.button("Share").click(),
  );
  await ui.press("Close");
  return time;
}

async function exportSvg(ui) {
  await ui.button("Export").click();
  const button = ui.page.getByRole("dialog").getByRole("button", { name: /^SVG/ });
  await button.waitFor();
  const start = performance.now();
  await Promise.all([ui.page.waitForEvent("download"), button.dispatchEvent("click")]);
  const time = performance.now() - start;
  await ui.press("Close");
  return time;
}

async function apply(ui) {
  const applied = "[data-planning=false] [aria-label='Run 1']";
  const time = await timed(ui, "click", applied, () => ui.button("Apply").click());
  await ui.press("Undo");
  return time;
}
