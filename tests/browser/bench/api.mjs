// The JavaScript API, in Node.js.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { planwalk } from "../handover.mjs";
import { scratchFolder } from "../harness.mjs";
import { percentiles } from "./figures.mjs";
import { layers } from "./layers.mjs";

export async function timeApi(sizes) {
  const folder = scratchFolder();
  planwalk(folder, "export", "--site", "site");
  const api = await import(pathToFileURL(join(folder, "site/api.mjs")));
  for (const instances of sizes) {
    const { state } = await api.simulate({ files: { "main.tf": layers(instances, 1) } });
    for (const call of ["plan", "simulate"]) {
      const times = [];
      for (let release = 2; release < (instances > 1000 ? 7 : 42); release++) {
        const start = performance.now();
        await api[call]({ files: { "main.tf": layers(instances, release) }, state });
        times.push(performance.now() - start);
      }
      console.log(`${call}() in Node.js, ${instances} instances: ${percentiles(times)}`);
    }
  }
}
