import * as engine from "planwalk-engine";
import type { Call, Reply } from "./engine";

function answer({ name, args, state, catalogs = [] }: Call): Reply {
  try {
    const functions = engine as unknown as Record<string, (...args: unknown[]) => unknown>;
    for (const catalog of catalogs) engine.addCatalog(...catalog);
    if (state) engine.holdState(state);
    const value = functions[name]?.(...args);
    const needs = engine.missingCatalogs();
    return needs.length > 0 ? { needs } : { value };
  } catch (error) {
    return { error: String(error) };
  }
}

// The first message is the compiled module, so that a restart downloads and compiles nothing.
self.onmessage = ({ data }: MessageEvent<WebAssembly.Module | Call>): void => {
  if (data instanceof WebAssembly.Module) {
    engine.initSync({ module: data });
    return;
  }
  const reply = answer(data);
  const transfer = "value" in reply && reply.value instanceof Uint8Array ? [reply.value.buffer] : [];
  self.postMessage(reply, { transfer });
};
