// Memory over thousands of edits, in a tab of its own, since WebAssembly never gives memory back.
import { Playground } from "../playground.mjs";
import { editLayers } from "./layers.mjs";
import { keystrokes } from "./typing.mjs";

export async function watchMemory(context, url) {
  // The worker's memory is out of the page's reach, so its script is made to keep it where it can be asked for.
  await context.route(/\/worker\.js/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${keepMemory})();${await response.text()}` });
  });
  const ui = new Playground(await context.newPage());
  await ui.visit(url);
  await editLayers(ui, 100);
  await keystrokes(ui, 100, () => 0);
  for (const edits of [0, 1000, 2000]) {
    if (edits > 0) await keystrokes(ui, 1000, () => 0);
    console.log(`memory after ${edits} more edits of 100 instances: ${await memory(ui.page)}`);
  }
}

function keepMemory() {
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, parts) {
      const instance = new Instance(...parts);
      self.engineMemory = instance.exports.memory;
      return instance;
    },
  });
}

/** The page's JavaScript heap after a collection with its WebAssembly memory, and the engine's. */
async function memory(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  const prototype = await session.send("Runtime.evaluate", { expression: "WebAssembly.Memory.prototype" });
  const { objects } = await session.send("Runtime.queryObjects", {
    prototypeObjectId: prototype.result.objectId,
  });
  const { result } = await session.send("Runtime.callFunctionOn", {
    objectId: objects.objectId,
    functionDeclaration: "function () { return this.reduce((sum, it) => sum + it.buffer.byteLength, 0) }",
  });
  const engine = await page
    .workers()
    .at(-1)
    .evaluate(() => self.engineMemory.buffer.byteLength);
  const mebibytes = (bytes) => (bytes / 2 ** 20).toFixed(1);
  return `page ${mebibytes(usedSize + result.value)} MiB, engine ${mebibytes(engine)} MiB`;
}
