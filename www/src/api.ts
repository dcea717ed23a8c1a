// api.mjs: the JavaScript API, for browsers and Node.js. It runs on the caller's thread.
// package/api.d.ts has its types, and crates/extras/src/api makes its answers.
import * as engine from "planwalk-engine";
import initExtras, { ApiScenario, api_answer } from "planwalk-extras";
import type { Diagnostic, Plan, Scenario, Simulation } from "../package/api";

/** In a variable, so that no bundler tries to resolve it for a browser. */
const NODE_FILES = "node:fs/promises";

export class PlanError extends Error {
  override readonly name = "PlanError";

  constructor(readonly diagnostics: Diagnostic[]) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    super(
      errors
        .map(({ file, line, summary, detail }) => `${file ? `${file}:${line}: ` : ""}${summary}. ${detail}`)
        .join("\n"),
    );
  }
}

export function plan(scenario: Scenario): Promise<Plan> {
  return withScenario(scenario, async (read) => (await outcome(read, false)).plan);
}

export function simulate(scenario: Scenario): Promise<Simulation> {
  return withScenario(scenario, async (read) => ({
    ...(await outcome(read, true)),
    state: await ask(read, "apply"),
  }));
}

async function outcome(scenario: ApiScenario, withLog: boolean): Promise<Omit<Simulation, "state">> {
  const answer: Omit<Simulation, "state"> | { diagnostics: Diagnostic[] } = JSON.parse(
    await ask(scenario, "plan", withLog),
  );
  if ("diagnostics" in answer) throw new PlanError(answer.diagnostics);
  answer.plan.text = await ask(scenario, "text");
  return answer;
}

let loading: Promise<void> | undefined;
/** Whose state the engine holds. */
let holder: ApiScenario | undefined;

async function load(): Promise<void> {
  const compile = async (name: string): Promise<WebAssembly.Module> => WebAssembly.compile(await read(name));
  const [module, extras] = await Promise.all([compile("engine.wasm"), compile("extras.wasm")]);
  await Promise.all([engine.default({ module_or_path: module }), initExtras({ module_or_path: extras })]);
}

async function withScenario<T>(scenario: Scenario, use: (read: ApiScenario) => Promise<T>): Promise<T> {
  const json = JSON.stringify(scenario);
  loading ??= load();
  await loading;
  const read = new ApiScenario(json);
  return use(read).finally(() => read.free());
}

async function ask(scenario: ApiScenario, question: string, withLog = false): Promise<string> {
  const request = scenario.request(question);
  for (;;) {
    if (holder !== scenario) engine.holdState(scenario.state());
    holder = scenario;
    const [response, missing] = [engine.respond(request), engine.missingCatalogs()];
    if (missing.length === 0) return api_answer(response, withLog);
    for (const name of missing)
      engine.addCatalog(name, new TextDecoder().decode(await read(`catalog/${name}.txt`)));
  }
}

/** A file of the site that this module is in. */
async function read(name: string): Promise<BufferSource> {
  const address = new URL(name, import.meta.url);
  if (address.protocol === "file:") return (await import(NODE_FILES)).readFile(address);
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} could not be loaded (HTTP ${response.status}).`);
  return response.arrayBuffer();
}
