import { type Assets, withBlobWorker } from "./assets";

const OPENED = "opened.json";

/** In a page that `planwalk export` wrote (crates/share/src/page.rs): its files, and the scenario to open. */
export async function inlined(): Promise<{ assets: Assets; file?: string } | undefined> {
  const holder = document.getElementById("planwalk-files");
  if (!holder) return undefined;
  const files: Record<string, string> = JSON.parse(holder.textContent ?? "");
  async function read(name: string): Promise<Response> {
    const packed = files[name];
    if (packed === undefined) throw new Error(`${name} is not in this file.`);
    const deflated = await (await fetch(`data:;base64,${packed}`)).blob();
    return new Response(deflated.stream().pipeThrough(new DecompressionStream("deflate-raw")));
  }
  return {
    assets: await withBlobWorker(read),
    file: OPENED in files ? await (await read(OPENED)).text() : undefined,
  };
}
