// plan-walk.js: the <plan-walk> element. It is all that a page downloads until an embed scrolls near.
import { type EmbedRuntime, type Mounted, READY } from "./contract";

/** How far outside the window an embed starts. */
const NEAR = "600px";

/** The host page's rules can reach the element itself, so the reset is on the box inside it. */
const STYLES = `
:host { display: block; height: 640px; }
:host([hidden]) { display: none; }
:host > div { all: initial; display: block; direction: ltr; visibility: inherit; box-sizing: border-box; height: 100%;
  border: 1px solid #8885; border-radius: 12px; overflow: hidden; isolation: isolate; }
:host > div > p { margin: 2em; color: #767e98; font: 15px system-ui, sans-serif; text-align: center; }`;

// A module script has no `currentScript`.
const script = (document.currentScript ??
  document.querySelector('script[src*="plan-walk.js"]')) as HTMLScriptElement | null;
let runtime: Promise<EmbedRuntime> | undefined;

/** One for all the embeds of a page. */
function loadRuntime(): Promise<EmbedRuntime> {
  runtime ??= new Promise((resolve, reject) => {
    const tag = document.createElement("script");
    tag.src = new URL("embed.js?release=unknown", script?.src || document.baseURI).href;
    tag.nonce = script?.nonce ?? "";
    tag.addEventListener(READY, (event) => resolve((event as CustomEvent<Promise<EmbedRuntime>>).detail));
    tag.onerror = () => reject(new Error(`${tag.src} could not be loaded.`));
    document.head.append(tag);
  });
  // The network may be back for the next embed.
  runtime.catch(() => {
    runtime = undefined;
  });
  return runtime;
}

function note(text: string): HTMLElement {
  return Object.assign(document.createElement("p"), { textContent: text });
}

class PlanWalk extends HTMLElement {
  static observedAttributes =
    "src lesson example link view step autoplay theme read-only hidden-files height".split(" ");

  private readonly root = this.attachShadow({ mode: "open" });
  // Constructed sheets need no `style-src` in a content security policy.
  private readonly sheet = new CSSStyleSheet();
  private readonly watcher = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.start(),
    { rootMargin: NEAR },
  );
  private mounted?: Mounted;

  constructor() {
    super();
    // The host sees no text field behind the shadow root, so its shortcuts would take what is typed.
    for (const type of ["keydown", "keypress", "keyup"])
      this.root.addEventListener(type, (event) => event.stopPropagation());
  }

  connectedCallback(): void {
    this.stop();
    const height = Number.parseInt(this.getAttribute("height") ?? "", 10);
    this.sheet.replaceSync(STYLES + (height > 0 ? `:host { height: ${height}px; }` : ""));
    this.root.adoptedStyleSheets = [this.sheet];
    this.root.appendChild(document.createElement("div")).append(note("Loading planwalk…"));
    this.watcher.observe(this);
  }

  disconnectedCallback(): void {
    this.stop();
  }

  attributeChangedCallback(_name: string, old: string | null, value: string | null): void {
    if (this.root.firstChild && old !== value) this.connectedCallback();
  }

  private stop(): void {
    this.watcher.disconnect();
    this.mounted?.unmount();
    this.mounted = undefined;
    this.root.replaceChildren();
  }

  private async start(): Promise<void> {
    this.watcher.disconnect();
    const box = this.root.firstChild as HTMLElement;
    try {
      const shared = await loadRuntime();
      const mount = await shared.prepare(this);
      if (!box.isConnected) return;
      this.root.adoptedStyleSheets = [this.sheet, shared.styles];
      box.replaceChildren();
      this.mounted = mount(box);
    } catch (error) {
      box.replaceChildren(
        note(`planwalk could not start. ${error instanceof Error ? error.message : error}`),
      );
    }
  }
}

if (!customElements.get("plan-walk")) customElements.define("plan-walk", PlanWalk);
