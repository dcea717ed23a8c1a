import { defaultKeymap, historyKeymap, indentWithTab } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { hcl } from "codemirror-lang-hcl";
import { marks } from "./marks";

const SHORT_FILE_LINES = 120;

/** An example is read whole. A real module is aligned in long lines, which wrapping would wreck. */
const wrapShortFiles = EditorView.contentAttributes.compute(["doc"], ({ doc }) => ({
  class: doc.lines <= SHORT_FILE_LINES ? "cm-lineWrapping" : "",
}));

const dedentClosers = EditorState.languageData.of(() => [{ indentOnInput: /^\s*\}$/ }]);

/** Tab indents, so Escape must hand the keyboard back to the page. */
function leave(view: EditorView): boolean {
  const frame = view.dom.parentElement;
  frame?.focus();
  // The next Tab must go past the editor, and not back into it.
  view.contentDOM.tabIndex = -1;
  frame?.addEventListener("blur", () => view.contentDOM.setAttribute("tabindex", "0"), { once: true });
  return true;
}

/** What every document gets. Its colours are in styles/editor.css. */
export function setup(path: string): Extension {
  return [
    /\.(json|tfstate)$/.test(path) ? json() : hcl(),
    lineNumbers(),
    indentOnInput(),
    dedentClosers,
    bracketMatching(),
    syntaxHighlighting(classHighlighter),
    wrapShortFiles,
    keymap.of([{ key: "Escape", run: leave }, ...defaultKeymap, ...historyKeymap, indentWithTab]),
    marks,
  ];
}
