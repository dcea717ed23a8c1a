import { assetsAt } from "./assets";
import { Runtime } from "./runtime";

async function start(root: HTMLElement): Promise<void> {
  try {
    const runtime = await Runtime.load(assetsAt(document.baseURI));
    root.replaceChildren();
    runtime.mount(root, { keepDraft: true });
  } catch (error) {
    root.textContent = `planwalk could not start. ${error}`;
  }
}

const root = document.getElementById("playground");
if (root) start(root);
