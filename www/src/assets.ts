/** Where the site's files come from. A host that inlines them, or is on another origin, brings its own. */
export interface Assets {
  fetch(name: string): Promise<Response>;
  startWorker(): Worker;
}

/** The files beside `base`, on the page's own origin. */
export function assetsAt(base: string): Assets {
  return {
    async fetch(name: string): Promise<Response> {
      const response = await fetch(new URL(name, base));
      if (!response.ok) throw new Error(`${name} could not be loaded (HTTP ${response.status}).`);
      return response;
    },
    startWorker: (): Worker => new Worker(new URL("worker.js", base)),
  };
}

/** Works whatever content type the file host gives to `.wasm`. */
export async function compile(assets: Assets, name: string): Promise<WebAssembly.Module> {
  const { body } = await assets.fetch(name);
  return WebAssembly.compileStreaming(
    new Response(body, { headers: { "content-type": "application/wasm" } }),
  );
}
