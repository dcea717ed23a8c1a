import type { Assets } from "./assets";

/** The engine's response to a request, if the site's build stored it (crates/wasm/src/prepared.rs). */
export type Prepared = (request: Uint8Array, state: Uint8Array) => Uint8Array | undefined;

export async function loadPrepared(assets: Assets): Promise<Prepared> {
  // One character a byte, which compresses far better than base64.
  const entries: [string, string, string][] = await (await assets.fetch("answers.json")).json();
  const same = (text: string, bytes: Uint8Array): boolean =>
    text.length === bytes.length && bytes.every((byte, index) => byte === text.charCodeAt(index));
  return (request, state) => {
    const response = entries.find((entry) => same(entry[0], request) && same(entry[1], state))?.[2];
    return response === undefined ? undefined : Uint8Array.from(response, (byte) => byte.charCodeAt(0));
  };
}
