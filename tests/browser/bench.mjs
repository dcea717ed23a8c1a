// Times the page and the JavaScript API as a user meets them. Run `cargo build --release`, then
// `PLANWALK=../../target/release/planwalk npm run bench [-- INSTANCES...]`.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { planwalk } from "./handover.mjs";
import { launch, scratchFolder, serve } from "./harness.mjs";
import { Playground } from "./playground.mjs";

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10, 100, 1000, 10000];
const LAYERS = 10;

/** Layers that each read the one before. A new release replaces the second half, and updates the layer after. */
function layers(instances, release) {
  const layer = (index) => {
    const before = index === 0 ? "each.key" : `terraform_data.layer${index - 1}[each.key].id`;
    const read = index === 4 ? `input = [${before}, local.release]` : `triggers_replace = ${before}`;
    const body = index === 5 ? `triggers_replace = [${before}, local.release]` : read;
    return `resource "terraform_data" "layer${index}" {\n  for_each = local.keys\n  ${body}\n}\n`;
  };
  return `${Array.from({ length: LAYERS }, (_, index) => layer(index)).join("\n")}
locals {
  keys    = toset([for i in range(${instances / LAYERS}) : "k\${i}"])
  release = ${release}
}`;
}

async function gzipped(bodies) {
  const bytes = (await Promise.all(bodies)).reduce(
    (sum, body) => sum + gzipSync(body, { level: 9 }).length,
    0,
  );
  return `${Math.round(bytes / 1000)} kB`;
}

function percentiles(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share) => sorted[Math.ceil(sorted.length * share) - 1].toFixed(1);
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`;
}

/** From each key going down until the new picture is in the document and laid out. It retypes the last digit. */
async function keystrokes({ page }, count) {
  await page.evaluate(() => {
    const root = document.querySelector(".planwalk");
    window.awaitPicture = () => {
      window.picture = new Promise((resolve) => {
        let pressed;
        addEventListener(
          "keydown",
          (event) => {
            pressed = event.timeStamp;
          },
          { once: true, capture: true },
        );
        new MutationObserver((_, observer) => {
          if (root.dataset.planning === "true") return;
          observer.disconnect();
          root.querySelector(".view").getBoundingClientRect();
          resolve(performance.now() - pressed);
        }).observe(root, { attributeFilter: ["data-planning"] });
      });
    };
  });
  const times = [];
  for (let index = 0; index < count; index++) {
    await page.keyboard.press("Shift+ArrowLeft");
    await page.evaluate(() => window.awaitPicture());
    await page.keyboard.press(String(3 + (index % 7)));
    times.push(await page.evaluate(() => window.picture));
  }
  return times;
}

async function edit(playground, instances) {
  await playground.history(layers(instances, 1), layers(instances, 2));
  for (const key of ["ControlOrMeta+End", "ArrowLeft", "ArrowLeft"])
    await playground.page.keyboard.press(key);
}

/** Frames a second while the timeline plays at its top speed, or is dragged by one notch in every frame. */
async function frameRate(playground, how) {
  await playground.press("Go to the start");
  await playground.choose("Speed", "80×");
  if (how === "playing") await playground.press("Play");
  const rate = await playground.page
    .getByRole("slider", { name: "Position" })
    .evaluate(async (slider, drag) => {
      const [frames, start] = [180, await new Promise(requestAnimationFrame)];
      for (let frame = 1; frame < frames; frame++) {
        if (drag) {
          slider.value = (slider.max * frame) / frames;
          slider.dispatchEvent(new InputEvent("input", { bubbles: true }));
        }
        await new Promise(requestAnimationFrame);
      }
      return (frames * 1000) / ((await new Promise(requestAnimationFrame)) - start);
    }, how === "scrubbing");
  return `${how} ${rate.toFixed(0)}`;
}

/** The UI's WebAssembly memory and the page's JavaScript heap, after a collection. */
async function memory({ page }) {
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  const sizeOfMemories = async () => {
    const { result } = await session.send("Runtime.evaluate", { expression: "WebAssembly.Memory.prototype" });
    const { objects } = await session.send("Runtime.queryObjects", { prototypeObjectId: result.objectId });
    const functionDeclaration =
      "function () { return this.reduce((sum, m) => sum + m.buffer.byteLength, 0) }";
    return (await session.send("Runtime.callFunctionOn", { objectId: objects.objectId, functionDeclaration }))
      .result.value;
  };
  return `${((usedSize + (await sizeOfMemories())) / 2 ** 20).toFixed(1)} MiB`;
}

/** The same plans through the JavaScript API, in Node.js. */
async function timeTheApi() {
  const folder = scratchFolder();
  planwalk(folder, "export", "--site", "site");
  const api = await import(pathToFileURL(join(folder, "site/api.mjs")));
  for (const instances of sizes) {
    const { state } = await api.simulate({ files: { "main.tf": layers(instances, 1) } });
    for (const call of ["plan", "simulate"]) {
      const times = [];
      for (let release = 2; release < (instances > 1000 ? 7 : 22); release++) {
        const start = performance.now();
        await api[call]({ files: { "main.tf": layers(instances, release) }, state });
        times.push(performance.now() - start);
      }
      console.log(`${call}() in Node.js, ${instances} instances: ${percentiles(times)}`);
    }
  }
}

await timeTheApi();
const site = await serve();
const browser = await launch();
try {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    serviceWorkers: "block",
  });
  context.setDefaultTimeout(300_000);
  const bodies = [];
  const record = (response) => bodies.push(response.body());
  context.on("response", record);
  // Holding the engine back shows what the first picture needs, whichever download would win the race.
  const held = new Promise((resolve) => context.route(/engine\.wasm/, resolve, { times: 1 }));
  const playground = new Playground(await context.newPage());
  await playground.visit(site.url);
  const first = await gzipped(bodies);
  await (await held).continue();
  await playground.history("# The engine must answer this.");
  context.off("response", record);
  console.log(
    `first visit, gzipped: ${first} up to the first plan, ${await gzipped(bodies)} with the engine`,
  );

  for (const instances of sizes) {
    await edit(playground, instances);
    await keystrokes(playground, 3);
    const times = await keystrokes(playground, instances > 1000 ? 10 : 60);
    console.log(`keystroke to picture, ${instances} instances: ${percentiles(times)}`);
  }

  await edit(playground, 1000);
  for (const view of ["Objects", "Order", "Addresses", "Plan"]) {
    await playground.tab(view);
    const rates = [await frameRate(playground, "playing"), await frameRate(playground, "scrubbing")];
    console.log(`frames a second on 1,100 steps, ${view}: ${rates.join(", ")}`);
  }

  await playground.tab("Objects");
  await edit(playground, 10);
  await keystrokes(playground, 100);
  const before = await memory(playground);
  await keystrokes(playground, 1000);
  console.log(`the page's memory over 1,000 edits: ${before} before, ${await memory(playground)} after`);
} finally {
  site.stop();
  await browser.close();
}
