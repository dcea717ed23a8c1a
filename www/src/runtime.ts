import init, { mount } from "planwalk-ui";
import { type Assets, compile } from "./assets";
import { Editor } from "./editor/editor";
import { Engine } from "./engine";
import { chosenFiles, droppedFiles } from "./files";
import { Handover } from "./handover";
import type { Prepared } from "./prepared";

export type Opening = { link: string } | { file: string } | { runs: object[] };

/** How one playground starts. crates/ui/src/config.rs describes each field. */
export interface Config {
  opening?: Opening;
  lesson?: string;
  scenario?: unknown;
  example?: string;
  view?: "objects" | "order" | "addresses" | "plan";
  step?: number;
  autoplay?: boolean;
  theme?: "auto" | "light" | "dark";
  readOnly?: boolean;
  hiddenFiles?: string[];
  embedded?: boolean;
  keepDraft?: boolean;
}

/** What the playgrounds of one page share, and all that the UI asks of its host (crates/ui/src/host.rs). */
export class Runtime {
  readonly engine: Engine;
  readonly handover: Handover;
  readonly chosenFiles = chosenFiles;
  readonly droppedFiles = droppedFiles;

  private constructor(
    readonly assets: Assets,
    prepared?: Promise<Prepared>,
  ) {
    this.engine = new Engine(assets, prepared);
    this.handover = new Handover(assets);
  }

  /** With `prepared`, the examples play before the engine is downloaded. */
  static async load(assets: Assets, prepared?: Promise<Prepared>): Promise<Runtime> {
    const runtime = new Runtime(assets, prepared);
    await init({ module_or_path: await compile(assets, "ui.wasm") });
    return runtime;
  }

  /** `root` needs app.css. In a shadow root, give it a `div` inside, since Yew listens on the element. */
  mount(root: HTMLElement, config: Config): { unmount(): void } {
    return mount(root, this, config);
  }

  /** `files` gives all the files, in postcard, for completion and hover. */
  createEditor(
    parent: HTMLElement,
    label: string,
    readOnly: boolean,
    onChange: (path: string, text: string) => void,
    files: () => Uint8Array,
  ): Editor {
    return new Editor(parent, label, readOnly, onChange, (name, args) =>
      this.engine.call(name, [files(), ...args], name),
    );
  }
}
