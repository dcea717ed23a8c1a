// Times the page and the JavaScript API as a user meets them. Run `cargo build --release`, then
// `PLANWALK=../../target/release/planwalk npm run bench [-- PART... INSTANCES... FOLDER...]`.
// A folder has a slash in its name.
import { launch, serve } from "../harness.mjs";
import { timeApi } from "./api.mjs";
import { weighFirstVisit, weighLink } from "./download.mjs";
import { timeFeatures } from "./features.mjs";
import { watchMemory } from "./memory.mjs";
import { timePlaying } from "./playing.mjs";
import { timeTyping, timeTypingIn } from "./typing.mjs";

const words = process.argv.slice(2);
const numbers = words.map(Number).filter(Boolean);
const sizes = numbers.length > 0 ? numbers : [10, 1000, 10000];
const site = await serve();
const browser = await launch();

async function newContext() {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    serviceWorkers: "block",
  });
  context.setDefaultTimeout(30_000);
  return context;
}

try {
  await weighLink(await newContext(), site.url);
  const ui = await weighFirstVisit(await newContext(), site.url);
  const parts = {
    api: () => timeApi(sizes),
    typing: () => timeTyping(ui, sizes),
    playing: () => timePlaying(ui),
    features: () => timeFeatures(ui, sizes),
    memory: async () => watchMemory(await newContext(), site.url),
  };
  const named = words.filter((word) => word in parts);
  const folders = words.filter((word) => word.includes("/"));
  for (const name of named.length + folders.length > 0 ? named : Object.keys(parts)) await parts[name]();
  for (const folder of folders) await timeTypingIn(await newContext(), folder);
} finally {
  site.stop();
  await browser.close();
}
