// Loaded on demand, with CodeMirror.

import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { bracketMatching, foldGutter, foldKeymap, indentOnInput, indentUnit } from "@codemirror/language";
import { diff, unifiedMergeView } from "@codemirror/merge";
import { gotoLine, highlightSelectionMatches, openSearchPanel, search, searchKeymap } from "@codemirror/search";
import {
  ChangeSet,
  Compartment,
  EditorState,
  type Extension,
  Prec,
  type StateEffect,
  Transaction,
} from "@codemirror/state";
import {
  drawSelection,
  dropCursor,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  rectangularSelection,
} from "@codemirror/view";
import { type Signal, signal } from "@preact/signals";
import { t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import { appearance, languageFor } from "./appearance";
import { codeMirrorPhrases } from "./phrases";

const editing: Extension = [
  EditorState.allowMultipleSelections.of(true),
  // The runtime has settled where lines end. A CR that is left is a character of its line.
  EditorState.lineSeparator.of("\n"),
  EditorView.clipboardInputFilter.of((pasted) => pasted.replaceAll("\r\n", "\n")),
  [lineNumbers(), foldGutter(), highlightActiveLine(), highlightActiveLineGutter(), highlightSpecialChars()],
  [history(), drawSelection(), dropCursor(), rectangularSelection()],
  [indentOnInput(), bracketMatching(), closeBrackets(), autocompletion({ activateOnTyping: false })],
  [search({ top: true }), highlightSelectionMatches()],
  // After Escape, CodeMirror lets Tab move the focus.
  keymap.of([
    ...closeBracketsKeymap,
    ...searchKeymap,
    ...defaultKeymap,
    ...historyKeymap,
    ...foldKeymap,
    indentWithTab,
  ]),
  appearance,
];

function changesBetween(before: string, after: string): ChangeSet {
  const changes = diff(before, after, { timeout: 200 }).map(({ fromA, toA, fromB, toB }) => ({
    from: fromA,
    to: toA,
    insert: after.slice(fromB, toB),
  }));
  return ChangeSet.of(changes, before.length, "\n");
}

function hunkButton(type: "accept" | "reject", action: (event: MouseEvent) => void): HTMLElement {
  // The user's side is in the text already, so keeping it needs no button.
  if (type === "accept") return document.createElement("span");
  return Object.assign(document.createElement("button"), { textContent: t("Use the disk's"), onclick: action });
}

/** A tab's text, with its cursor and undo history. It lasts while other tabs are in front. */
export class Buffer {
  readonly position: Signal<{ line: number; column: number }> = signal({ line: 1, column: 1 });
  readonly #view: EditorView;
  readonly #file: Compartment = new Compartment();
  readonly #language: Compartment = new Compartment();
  readonly #comparison: Compartment = new Compartment();
  #scroll: StateEffect<unknown> | undefined;
  #path: string | undefined;

  constructor(text: string, onChange: () => void) {
    this.#view = new EditorView({
      doc: text,
      extensions: [
        editing,
        indentUnit.of(/^(?:\t| {4}| {2})/m.exec(text)?.[0] ?? "  "),
        [this.#file.of([]), this.#language.of([]), this.#comparison.of([])],
        EditorView.updateListener.of(({ state, docChanged, selectionSet }) => {
          if (docChanged) onChange();
          if (!docChanged && !selectionSet) return;
          const { head } = state.selection.main;
          const line = state.doc.lineAt(head);
          this.position.value = { line: line.number, column: head - line.from + 1 };
        }),
      ],
    });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  holds(text: string): boolean {
    return this.#view.state.doc.length === text.length && this.text === text;
  }

  /** Applies the file's name, and the language that the IDE is drawn in. */
  configure(path: string, readOnly: boolean): void {
    this.#reconfigure(this.#file, [
      EditorState.readOnly.of(readOnly),
      Prec.high(EditorState.phrases.of(codeMirrorPhrases())),
      EditorView.contentAttributes.of({
        "aria-label": visible(path),
        "aria-describedby": "ide-editor-escape",
        tabindex: "0",
      }),
      /\.(md|markdown|txt)$/i.test(path) ? EditorView.lineWrapping : [],
    ]);
    if (path === this.#path) return;
    this.#path = path;
    void languageFor(path).then((language) => path === this.#path && this.#reconfigure(this.#language, language));
  }

  /** Takes in what changed elsewhere between two texts, around whatever was typed since the first. */
  follow(before: string, after: string): void {
    if (before === after) return;
    const changes = changesBetween(before, after).map(changesBetween(before, this.text));
    this.#view.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
  }

  /** Replaces the text, in one step that can be undone. */
  replace(text: string): void {
    this.#view.dispatch({ changes: changesBetween(this.text, text), annotations: isolateHistory.of("full") });
  }

  /** Shows in place how the text differs from another, or stops showing it. */
  compare(original: string | undefined): void {
    // The merge view keeps its first original for as long as it is installed.
    this.#reconfigure(this.#comparison, []);
    if (original === undefined) return;
    this.#reconfigure(
      this.#comparison,
      unifiedMergeView({
        original: this.#view.state.toText(original),
        mergeControls: hunkButton,
        collapseUnchanged: {},
      }),
    );
  }

  /** Draws the editor in an element, and returns what takes it out again. */
  mount(parent: HTMLElement): () => void {
    const { dom, scrollDOM } = this.#view;
    parent.append(dom);
    this.#view.dispatch({ effects: this.#scroll });
    const remember = (): void => {
      if (dom.isConnected) this.#scroll = this.#view.scrollSnapshot();
    };
    scrollDOM.addEventListener("scroll", remember);
    return () => {
      scrollDOM.removeEventListener("scroll", remember);
      dom.remove();
    };
  }

  reveal(line: number): void {
    const { doc } = this.#view.state;
    const { from } = doc.line(Math.max(1, Math.min(line, doc.lines)));
    this.#view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
  }

  focus(): void {
    this.#view.focus();
  }

  find(): void {
    openSearchPanel(this.#view);
  }

  askForLine(): void {
    gotoLine(this.#view);
  }

  destroy(): void {
    this.#view.destroy();
  }

  #reconfigure(part: Compartment, extension: Extension): void {
    this.#view.dispatch({ effects: part.reconfigure(extension) });
  }
}
