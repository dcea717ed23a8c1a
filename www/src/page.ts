import { type Assets, assetsAt } from "./assets";
import { inlined } from "./inlined";
import { keepForOffline } from "./offline";
import { loadPrepared } from "./prepared";
import { Runtime } from "./runtime";

/** The folder that `planwalk serve` was started on, if any. */
async function opened(assets: Assets): Promise<unknown> {
  const meta = document.querySelector<HTMLMetaElement>('meta[name="planwalk-opened"]');
  return meta ? (await assets.fetch(meta.content)).json() : undefined;
}

async function start(root: HTMLElement, base: string): Promise<void> {
  try {
    const exported = await inlined();
    const assets = exported?.assets ?? assetsAt(base);
    // A link needs the engine, which then loads beside the rest and not after it.
    const prepared = exported || location.hash ? undefined : loadPrepared(assets);
    const [runtime, scenario] = await Promise.all([Runtime.load(assets, prepared), opened(assets)]);
    root.replaceChildren();
    const [link, file] = [runtime.handover.link, exported?.file];
    runtime.mount(root, {
      opening: link ? { link } : file ? { file } : undefined,
      scenario,
      keepDraft: true,
    });
    if (!exported) keepForOffline();
  } catch (error) {
    root.textContent = `planwalk could not start. ${error}`;
  }
}

const root = document.getElementById("playground");
if (root) start(root, (document.currentScript as HTMLScriptElement).src);
