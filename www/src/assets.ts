/** Where the site's files come from. A host that inlines them, or is on another origin, brings its own. */
export interface Assets {
  fetch(name: string): Promise<Response>;
  startWorker(): Worker;
}

/** The files beside the script at `base`. They take its query, which names the release. */
export function assetsAt(base: string): Assets {
  const addressOf = (name: string): URL => new URL(name + new URL(base).search, base);
  return {
    async fetch(name: string): Promise<Response> {
      const response = await fetch(addressOf(name));
      if (!response.ok) throw new Error(`${name} could not be loaded (HTTP ${response.status}).`);
      return response;
    },
    startWorker: (): Worker => new Worker(addressOf("worker.js")),
  };
}

/** For files that are not on the page's origin, from which alone a browser starts a worker. */
export async function withBlobWorker(fetch: Assets["fetch"]): Promise<Assets> {
  const script = new Blob([await (await fetch("worker.js")).text()], { type: "text/javascript" });
  const address = URL.createObjectURL(script);
  return { fetch, startWorker: (): Worker => new Worker(address) };
}

/** Works whatever content type the file host gives to `.wasm`. */
export async function compile(assets: Assets, name: string): Promise<WebAssembly.Module> {
  const { body } = await assets.fetch(name);
  return WebAssembly.compileStreaming(
    new Response(body, { headers: { "content-type": "application/wasm" } }),
  );
}
