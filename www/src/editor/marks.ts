import { type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";

/** A note at the end of a line, such as "- 1 destroy". */
export interface Hint {
  line: number;
  text: string;
  tone: string;
}

class HintWidget extends WidgetType {
  constructor(private readonly hint: Hint) {
    super();
  }

  override eq(other: HintWidget): boolean {
    return this.hint.text === other.hint.text && this.hint.tone === other.hint.tone;
  }

  override toDOM(): HTMLElement {
    const element = document.createElement("span");
    element.className = `cm-hint ${this.hint.tone}`;
    // Drawn by CSS, so that it is no part of the textbox's value.
    element.dataset.text = this.hint.text;
    element.ariaHidden = "true";
    return element;
  }
}

/** A set of decorations that follows edits until it is replaced. */
function layer() {
  const set = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (current, change) =>
      change.effects.findLast((effect) => effect.is(set))?.value ?? current.map(change.changes),
    provide: (self) => EditorView.decorations.from(self),
  });
  return { set, field };
}

const hintLayer = layer();
const litLayer = layer();
const litLine = Decoration.line({ class: "cm-lit" });

export const marks = [hintLayer.field, litLayer.field];

export function showHints(doc: Text, hints: Hint[]): StateEffect<DecorationSet> {
  const widgets = hints
    .filter((hint) => hint.line >= 1 && hint.line <= doc.lines)
    .map((hint) =>
      Decoration.widget({ widget: new HintWidget(hint), side: 1 }).range(doc.line(hint.line).to),
    );
  return hintLayer.set.of(Decoration.set(widgets, true));
}

export function lightLines(doc: Text, range?: { from: number; to: number }): StateEffect<DecorationSet> {
  const lines: Range<Decoration>[] = [];
  if (range) {
    for (let line = doc.lineAt(range.from).number; line <= doc.lineAt(range.to).number; line++) {
      lines.push(litLine.range(doc.line(line).from));
    }
  }
  return litLayer.set.of(Decoration.set(lines));
}
