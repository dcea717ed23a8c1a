// embed.js: the engine, the UI and the styles, which all the embeds of a page share.
import { assetsAt, withBlobWorker } from "../assets";
import { Runtime } from "../runtime";
import { configOf } from "./attributes";
import { type EmbedRuntime, READY } from "./contract";

async function load(base: string): Promise<EmbedRuntime> {
  const direct = assetsAt(base);
  // A worker must come from the page's own origin, which a blob does.
  const assets = new URL(base).origin === self.origin ? direct : await withBlobWorker(direct.fetch);
  const styles = new CSSStyleSheet();
  const styled = assets.fetch("app.css").then(async (response) => styles.replace(await response.text()));
  const [runtime] = await Promise.all([Runtime.load(assets), styled]);
  return {
    styles,
    async prepare(element: HTMLElement) {
      const config = await configOf(element);
      return (box: HTMLElement) => runtime.mount(box, config);
    },
  };
}

const script = document.currentScript as HTMLScriptElement;
script.dispatchEvent(new CustomEvent(READY, { detail: load(script.src) }));
