import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  clearSnippet,
  nextSnippetField,
  prevSnippetField,
  snippetCompletion,
  snippetKeymap,
} from "@codemirror/autocomplete";
import { type Extension, Prec } from "@codemirror/state";
import { type EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";

/** Calls a function of crates/wasm/src/assist.rs, with the files put before these arguments. */
export type Ask = (name: "complete" | "hover", args: unknown[]) => Promise<unknown>;

interface Completions {
  from: number;
  items: { label: string; detail: string; insert: string }[];
}

interface Hover {
  from: number;
  to: number;
  title: string;
  text: string;
}

/** Completion and hover for one file. The engine decides all that they say. */
export function assist(path: string, ask: Ask): Extension {
  async function answer<T>(name: Parameters<Ask>[0], ...args: unknown[]): Promise<T | null> {
    // A failure of the engine shows in the plan. Here it only means that there is nothing to offer.
    const json = await ask(name, [path, ...args]).catch(() => undefined);
    return typeof json === "string" ? JSON.parse(json) : null;
  }

  async function complete({ state, pos, explicit }: CompletionContext): Promise<CompletionResult | null> {
    const found = await answer<Completions>("complete", state.doc.toString(), pos, explicit);
    if (!found) return null;
    const options = found.items.map(({ insert, ...shown }) => snippetCompletion(insert, shown));
    return { from: found.from, options, filter: false };
  }

  async function hover(view: EditorView, position: number, side: number): Promise<Tooltip | null> {
    const found = await answer<Hover>("hover", view.state.doc.toString(), position - Number(side < 0));
    return found && { pos: found.from, end: found.to, above: true, create: () => ({ dom: about(found) }) };
  }

  return [
    autocompletion({ override: [complete], icons: false, activateOnTypingDelay: 0 }),
    Prec.high(keymap.of([{ key: "Tab", run: acceptCompletion }])),
    // Inside a snippet too, Tab takes an offered item before it moves on.
    snippetKeymap.of([
      {
        key: "Tab",
        run: (view) => acceptCompletion(view) || nextSnippetField(view),
        shift: prevSnippetField,
      },
      { key: "Escape", run: clearSnippet },
    ]),
    hoverTooltip(hover, { hideOnChange: true }),
  ];
}

function about({ title, text }: Hover): HTMLElement {
  const heading = document.createElement("strong");
  heading.textContent = title;
  const element = document.createElement("div");
  element.className = "cm-about";
  element.role = "tooltip";
  element.append(heading, text && `\n${text}`);
  return element;
}
