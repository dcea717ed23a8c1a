import { textOf } from "../handover";
import type { Config, Opening } from "../runtime";

const VIEWS = ["objects", "order", "addresses", "plan"] as const;
const THEMES = ["auto", "light", "dark"] as const;
const MAIN = "main.tf";
const STATE = "terraform.tfstate";

/** How the playground in a <plan-walk> starts. docs/embedding.md describes the attributes. */
export async function configOf(element: HTMLElement): Promise<Config> {
  const value = (name: string): string | undefined => element.getAttribute(name) ?? undefined;
  // Templates and JSX write a flag that is off as "false".
  const flag = (name: string): boolean => element.hasAttribute(name) && value(name) !== "false";
  function oneOf<T extends string>(name: string, allowed: readonly T[]): T | undefined {
    const found = allowed.find((word) => word === value(name)?.toLowerCase());
    if (!found && value(name)) throw new Error(`${name} must be one of: ${allowed.join(", ")}.`);
    return found;
  }
  const step = value("step")?.replace(/^end$/, "999999999");
  if (step && !/^\d{1,9}$/.test(step)) throw new Error('step must be a whole number, or "end".');
  return {
    embedded: true,
    opening: await openingOf(
      element,
      value("src"),
      value("link") ?? (value("lesson") && `#lesson=${value("lesson")}`),
    ),
    lesson: value("lesson"),
    example: value("example"),
    view: oneOf("view", VIEWS),
    theme: oneOf("theme", THEMES) ?? "auto",
    step: step ? Number(step) : undefined,
    autoplay: flag("autoplay"),
    readOnly: flag("read-only") || flag("readonly"),
    hiddenFiles: value("hidden-files")?.split(/[\s,]+/) ?? [],
  };
}

async function openingOf(element: HTMLElement, src?: string, link?: string): Promise<Opening | undefined> {
  if (src) {
    const response = await fetch(new URL(src, document.baseURI));
    if (!response.ok) throw new Error(`${src} could not be loaded (HTTP ${response.status}).`);
    const text = textOf(await response.arrayBuffer(), src);
    return new URL(response.url).pathname.endsWith(".tf")
      ? { runs: [{ files: { [MAIN]: text } }] }
      : { file: text };
  }
  if (link) return { link };
  if (document.readyState === "loading") {
    await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve, { once: true }));
  }
  return element.textContent?.trim() ? { runs: inlineRuns(element) } : undefined;
}

/** Each child is a file. Those marked `data-before` are applied first, and stay unless they are written again. */
function inlineRuns(element: HTMLElement): object[] {
  const holders = [...element.querySelectorAll<HTMLElement>("pre, script")];
  const before: Record<string, string> = {};
  const now: Record<string, string> = {};
  for (const holder of holders.length > 0 ? holders : [element]) {
    const { file = MAIN, before: isBefore } = holder.dataset;
    (isBefore === undefined ? now : before)[file] = unindented(holder.textContent ?? "");
  }
  const { [STATE]: state = "", ...files } = { ...before, ...now };
  return Object.keys(before).length > 0 ? [{ files: before }, { files, state }] : [{ files, state }];
}

function unindented(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const depth = lines.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least),
    Infinity,
  );
  return `${lines.map((line) => line.slice(depth)).join("\n")}\n`;
}
