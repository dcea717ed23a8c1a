// What a first visit downloads.
import { fragmentOf } from "../handover.mjs";
import { Playground } from "../playground.mjs";
import { gzipped } from "./figures.mjs";

/** The browser does not keep every body, so each is fetched again. */
const recorder = (bodies) => (response) =>
  bodies.push(fetch(response.url()).then((again) => again.arrayBuffer()));

export async function weighLink(context, url) {
  const bodies = [];
  context.on("response", recorder(bodies));
  const link = fragmentOf({ files: { "main.tf": 'resource "terraform_data" "a" {}' } });
  await new Playground(await context.newPage()).visit(url + link);
  console.log(`first visit through a link, gzipped: ${await gzipped(bodies)}`);
  await context.close();
}

/** Returns the playground that it has opened. */
export async function weighFirstVisit(context, url) {
  const bodies = [];
  const record = recorder(bodies);
  context.on("response", record);
  // Holding the engine back shows what the first picture needs, whichever download would win the race.
  const held = new Promise((resolve) => context.route(/engine\.wasm/, resolve, { times: 1 }));
  const ui = new Playground(await context.newPage());
  await ui.visit(url);
  const first = await gzipped(bodies);
  await (await held).continue();
  await ui.history("# The engine must answer this.");
  context.off("response", record);
  console.log(
    `first visit, gzipped: ${first} up to the first plan, ${await gzipped(bodies)} with the engine`,
  );
  return ui;
}
