// What wasm-bindgen generates for crates/ui, crates/wasm and crates/extras, as far as this code uses it.

declare module "planwalk-ui" {
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function mount(root: HTMLElement, host: unknown, config: unknown): { unmount(): void };
}

declare module "planwalk-engine" {
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function initSync(options: { module: WebAssembly.Module }): unknown;
  export function holdState(text: Uint8Array): void;
  export function respond(request: Uint8Array): Uint8Array;
  export function addCatalog(provider: string, text: string): void;
  export function missingCatalogs(): string[];
}

declare module "planwalk-extras" {
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export class ApiScenario {
    constructor(json: string);
    state(): Uint8Array;
    request(question: string): Uint8Array;
    free(): void;
  }
  export function api_answer(response: Uint8Array, withLog: boolean): string;
}
