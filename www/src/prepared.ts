import type { Assets } from "./assets";

/** The engine's answer to a call, if the site's build stored it (crates/wasm/src/prepared.rs). */
export type Prepared = (name: string, args: unknown[]) => Uint8Array | undefined;

export async function loadPrepared(assets: Assets): Promise<Prepared> {
  // One character a byte, which compresses far better than base64.
  const pairs: [string, string][] = await (await assets.fetch("answers.json")).json();
  return (name, [request]) => {
    if (name !== "respond" || !(request instanceof Uint8Array)) return undefined;
    const same = (text: string): boolean =>
      text.length === request.length && request.every((byte, index) => byte === text.charCodeAt(index));
    const response = pairs.find(([known]) => same(known))?.[1];
    return response === undefined ? undefined : Uint8Array.from(response, (byte) => byte.charCodeAt(0));
  };
}
