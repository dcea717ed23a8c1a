import { history } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { type Ask, assist } from "./assist";
import { type Hint, lightLines, showHints } from "./marks";
import { setup } from "./setup";

/** A place in the text. Where the offsets no longer start on the line, as in a masked state, the line counts. */
interface Span {
  line: number;
  from: number;
  to: number;
}

interface Problem {
  span: Span;
  severity: "error" | "warning";
  message: string;
}

const undoHistory = new Compartment();

/** CodeMirror as the UI sees it: one textbox that shows one file at a time. */
export class Editor {
  private readonly view: EditorView;
  /** The files that are not showing, each with its own cursor and undo history. */
  private readonly hidden = new Map<string, EditorState>();
  private path = "";
  private lineBreak = "\n";

  constructor(
    parent: HTMLElement,
    private readonly label: string,
    private readonly readOnly: boolean,
    private readonly onChange: (path: string, text: string) => void,
    private readonly ask: Ask,
  ) {
    this.view = new EditorView({ parent, root: parent.getRootNode() as Document | ShadowRoot });
  }

  show(path: string, text: string): void {
    if (path !== this.path) {
      this.hidden.set(this.path, this.view.state);
      this.path = path;
      this.view.setState(
        this.hidden.get(path) ?? EditorState.create({ doc: text, extensions: this.extensions() }),
      );
    }
    this.lineBreak = text.includes("\r\n") ? "\r\n" : "\n";
    const { state } = this.view;
    const wanted = state.toText(text);
    if (!wanted.eq(state.doc)) {
      const changes = { from: 0, to: state.doc.length, insert: wanted };
      // The edits of the old text cannot be undone in the new one, so the history starts afresh.
      this.view.dispatch({
        changes,
        annotations: Transaction.remote.of(true),
        effects: undoHistory.reconfigure([]),
      });
      this.view.dispatch({ effects: undoHistory.reconfigure(history()) });
    }
  }

  annotate(problems: Problem[], hints: Hint[]): void {
    const { state } = this.view;
    const diagnostics = problems.map(({ span, ...rest }) => ({ ...rest, ...this.range(span) }));
    this.view.dispatch(setDiagnostics(state, diagnostics), { effects: showHints(state.doc, hints) });
  }

  light(span: Span | null): void {
    const range = span ? this.range(span) : undefined;
    this.view.dispatch({ effects: lightLines(this.view.state.doc, range) });
    if (range)
      this.view.requestMeasure({ key: this, read: () => null, write: () => this.scrollTo(range.from) });
  }

  destroy(): void {
    this.view.destroy();
  }

  /** CodeMirror's own scrolling would move the page around the editor too. */
  private scrollTo(position: number): void {
    const { scrollDOM, state } = this.view;
    const { top, bottom } = this.view.lineBlockAt(Math.min(position, state.doc.length));
    const showing =
      top >= scrollDOM.scrollTop && bottom <= scrollDOM.scrollTop + scrollDOM.clientHeight * 0.9;
    if (!showing) scrollDOM.scrollTop = top - scrollDOM.clientHeight / 3;
  }

  private extensions(): Extension {
    return [
      setup(this.path),
      undoHistory.of(history()),
      this.path.endsWith(".tf") || this.path.endsWith(".tfvars") ? assist(this.path, this.ask) : [],
      EditorState.readOnly.of(this.readOnly),
      EditorView.contentAttributes.of({ "aria-label": this.label, tabindex: "0" }),
      EditorView.updateListener.of((update) => {
        const typed = update.transactions.some(
          (step) => step.docChanged && !step.annotation(Transaction.remote),
        );
        if (typed) this.onChange(this.path, this.text());
      }),
    ];
  }

  private text(): string {
    return this.view.state.doc.sliceString(0, undefined, this.lineBreak);
  }

  private range({ line, from, to }: Span): { from: number; to: number } {
    const { doc } = this.view.state;
    const whole = doc.line(Math.max(1, Math.min(line, doc.lines)));
    const onLine = from >= whole.from && from <= whole.to;
    return onLine ? { from, to: Math.min(to, doc.length) } : { from: whole.from, to: whole.to };
  }
}
