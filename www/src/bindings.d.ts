// What wasm-bindgen generates for crates/ui and crates/wasm, as far as this code uses it.

declare module "planwalk-ui" {
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function mount(root: HTMLElement, host: unknown, config: unknown): { unmount(): void };
}

declare module "planwalk-engine" {
  export function initSync(options: { module: WebAssembly.Module }): unknown;
}
