import * as extras from "planwalk-extras";
import { type Assets, compile } from "./assets";
import type { Picked } from "./files";

const LINK = /^#(v\d|v$|lesson=)/;
const HANDED_OUT = /\.(md|planwalk\.json)$/i;
/** Above the limits of a course and of a scenario's state, and below what would stall the tab. */
const MAX_FILE_BYTES = 64 << 20;

/** What links, lessons and exports need of the browser. crates/ui/src/extras.rs is the other side. */
export class Handover {
  private loading?: Promise<unknown>;

  constructor(private readonly assets: Assets) {}

  /** Calls a function of crates/extras, which is loaded on first use. */
  async extra(name: string, input: Uint8Array): Promise<Uint8Array> {
    this.loading ??= compile(this.assets, "extras.wasm").then((module) =>
      extras.default({ module_or_path: module }),
    );
    await this.loading.catch((error: unknown) => {
      // The network may be back next time.
      this.loading = undefined;
      throw error;
    });
    return (extras as unknown as Record<string, (input: Uint8Array) => Uint8Array>)[name]?.(
      input,
    ) as Uint8Array;
  }

  get site(): string {
    return location.href.replace(/[?#].*/s, "");
  }

  get link(): string | undefined {
    return LINK.test(location.hash) ? location.hash : undefined;
  }

  showFragment(fragment: string): void {
    if (fragment !== (this.link ?? ""))
      history.replaceState(
        null,
        "",
        location.href.replace(/#.*|$/s, () => fragment),
      );
  }

  async copy(text: string): Promise<void> {
    await navigator.clipboard.writeText(text);
  }

  download(name: string, bytes: Uint8Array<ArrayBuffer>): void {
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  async handedOut([first, ...others]: Picked[]): Promise<string | undefined> {
    if (!first || others.length > 0 || !HANDED_OUT.test(first.path)) return undefined;
    if (first.file.size > MAX_FILE_BYTES) throw new Error(`${first.path} is too large to open.`);
    return textOf(await first.file.arrayBuffer(), first.path);
  }

  /** Presenting works in a window too, so a refusal is no matter. */
  fillScreen(on: boolean): void {
    const change = on ? document.documentElement.requestFullscreen?.() : document.exitFullscreen?.();
    change?.catch(() => {});
  }
}

export function textOf(bytes: ArrayBuffer, name: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${name} is not UTF-8 text. Save it as UTF-8.`);
  }
}
