// From a key going down until the new picture is in the document and laid out.
import { basename } from "node:path";
import { open, openLesson } from "../handover.mjs";
import { serve } from "../harness.mjs";
import { Playground } from "../playground.mjs";
import { percentiles } from "./figures.mjs";
import { editLayers } from "./layers.mjs";

/** A quick typist's pause. It varies by a frame, so that keys fall on every phase of the display. */
const pauseMs = (index) => 100 + (index % 17);

export async function timeTyping(ui, sizes) {
  await openLesson(ui, "The order of deletes");
  await (await ui.editor("Configuration")).press("ControlOrMeta+End");
  await ui.page.keyboard.type("# 0");
  await report(ui, "a lesson", 200);
  await open(ui, ui.page.url().split("#")[0]);
  for (const instances of sizes) {
    await editLayers(ui, instances);
    await report(ui, `${instances} instances`, instances > 1000 ? 20 : 200);
    await reportBurst(ui, `${instances} instances`);
  }
}

/** The same in a configuration of any shape, where each key changes a comment. */
export async function timeTypingIn(context, folder) {
  const site = await serve(folder);
  const ui = new Playground(await context.newPage());
  try {
    await ui.visit(site.url);
    await (await ui.editor("Configuration")).press("ControlOrMeta+Home");
    await ui.page.keyboard.insertText("# 0\n");
    await ui.page.keyboard.press("ArrowLeft");
    await ui.planned();
    await report(ui, basename(folder), 20);
  } finally {
    site.stop();
    await context.close();
  }
}

async function report(ui, what, count) {
  await keystrokes(ui, 5);
  console.log(`keystroke to picture, ${what}: ${percentiles(await keystrokes(ui, count))}`);
}

/** Keys come without waiting for pictures. The time runs until the frame that shows the key's character. */
async function reportBurst(ui, what, count = 100) {
  const { page } = ui;
  await page.evaluate(watchEchoes);
  for (let index = 0; index < count; index++) {
    await page.keyboard.press("Shift+ArrowLeft");
    await page.keyboard.press(String(3 + (index % 7)));
    await page.waitForTimeout(pauseMs(index));
  }
  await ui.planned();
  const { echoes, gaps } = await page.evaluate(() => window.stopWatching());
  const longest = Math.max(...gaps).toFixed(0);
  console.log(`key to character in a burst, ${what}: ${percentiles(echoes)}, longest frame ${longest} ms`);
}

function watchEchoes() {
  const [echoes, gaps, watching] = [[], [], new AbortController()];
  const echo = ({ key, timeStamp }) => {
    if (key.length === 1) requestAnimationFrame(() => echoes.push(performance.now() - timeStamp));
  };
  addEventListener("keydown", echo, { capture: true, signal: watching.signal });
  const frame = (last) =>
    requestAnimationFrame(() => {
      const now = performance.now();
      gaps.push(now - last);
      if (!watching.signal.aborted) frame(now);
    });
  frame(performance.now());
  window.stopWatching = () => {
    watching.abort();
    return { echoes, gaps };
  };
}

/** Types over the digit before the cursor. */
export async function keystrokes({ page }, count, pause = pauseMs) {
  const times = [];
  for (let index = 0; index < count; index++) {
    await page.keyboard.press("Shift+ArrowLeft");
    await page.evaluate(awaitPicture);
    await page.waitForTimeout(pause(index));
    await page.keyboard.press(String(3 + (index % 7)));
    times.push(await page.evaluate(() => window.picture));
  }
  return times;
}

function awaitPicture() {
  const root = document.querySelector(".planwalk");
  const pressed = new Promise((resolve) =>
    addEventListener("keydown", (event) => resolve(event.timeStamp), { once: true, capture: true }),
  );
  const drawn = new Promise((resolve) => {
    new MutationObserver((_, observer) => {
      if (root.dataset.planning === "true") return;
      observer.disconnect();
      root.getBoundingClientRect();
      resolve(performance.now());
    }).observe(root, { attributeFilter: ["data-planning"] });
  });
  window.picture = Promise.all([pressed, drawn]).then(([start, end]) => end - start);
}
