// What the small script that defines <plan-walk> knows of the large one that it loads.

/** The large script hands itself over in this event on its own tag, so that neither needs a global. */
export const READY = "planwalk-ready";

export interface Mounted {
  unmount(): void;
}

export interface EmbedRuntime {
  styles: CSSStyleSheet;
  /** Reads what the element asks for. */
  prepare(element: HTMLElement): Promise<(box: HTMLElement) => Mounted>;
}
