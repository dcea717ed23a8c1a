// Frames a second while the timeline plays at its top speed, or is dragged by one notch in every frame.
import { editLayers } from "./layers.mjs";

export async function timePlaying(ui) {
  await editLayers(ui, 1000);
  for (const view of ["Objects", "Order", "Addresses", "Plan"]) {
    await ui.tab(view);
    await ui.press("Go to the start");
    await ui.choose("Speed", "80×");
    await ui.press("Play");
    const playing = await frameRate(ui, false);
    await ui.press("Go to the start");
    await ui.choose("Speed", "1×");
    console.log(
      `frames a second on 1,100 steps, ${view}: playing ${playing}, scrubbing ${await frameRate(ui, true)}`,
    );
  }
  await ui.tab("Objects");
}

function frameRate({ page }, drags) {
  return page.getByRole("slider", { name: "Position" }).evaluate(async (slider, drags) => {
    const [frames, start] = [180, await new Promise(requestAnimationFrame)];
    for (let frame = 1; frame < frames; frame++) {
      if (drags) {
        slider.value = (slider.max * frame) / frames;
        slider.dispatchEvent(new InputEvent("input", { bubbles: true }));
      }
      await new Promise(requestAnimationFrame);
    }
    return Math.round((frames * 1000) / ((await new Promise(requestAnimationFrame)) - start));
  }, drags);
}
