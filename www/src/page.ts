import { type Assets, assetsAt } from "./assets";
import { Runtime } from "./runtime";

/** The folder that `planwalk serve` was started on, if any. */
async function opened(assets: Assets): Promise<unknown> {
  const meta = document.querySelector<HTMLMetaElement>('meta[name="planwalk-opened"]');
  return meta ? (await assets.fetch(meta.content)).json() : undefined;
}

async function start(root: HTMLElement): Promise<void> {
  try {
    const assets = assetsAt(document.baseURI);
    const [runtime, scenario] = await Promise.all([Runtime.load(assets), opened(assets)]);
    root.replaceChildren();
    runtime.mount(root, { scenario, keepDraft: true });
  } catch (error) {
    root.textContent = `planwalk could not start. ${error}`;
  }
}

const root = document.getElementById("playground");
if (root) start(root);
