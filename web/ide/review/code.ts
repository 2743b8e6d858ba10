// What the review needs of CodeMirror. It loads on first use.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { ensureSyntaxTree, highlightingFor, language } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { highlightCode } from "@lezer/highlight";
import type { Signal } from "@preact/signals";
import type { Token } from "../../ui/review/views/diff-lines";
import { appearance, languageFor } from "../editor/appearance";

/** A longer text stays plain. */
const COLOUR_LIMIT = 500_000;

// A view is what puts the highlighting's rules in the page.
new EditorView({ extensions: appearance }).destroy();

/** The tokens of each line. Parsing gives way to the page every few milliseconds. */
export async function colour(path: string, text: string, signal: AbortSignal): Promise<Token[][]> {
  if (!text || text.length > COLOUR_LIMIT) return [];
  const extensions = [appearance, EditorState.lineSeparator.of("\n"), await languageFor(path)];
  const state = EditorState.create({ doc: text, extensions });
  while (state.facet(language) && !signal.aborted) {
    const tree = ensureSyntaxTree(state, text.length, 10);
    if (tree) {
      const lines: Token[][] = [[]];
      const put = (code: string, classes: string): unknown => lines.at(-1)?.push([code.length, classes]);
      highlightCode(text, tree, { style: (tags) => highlightingFor(state, tags) }, put, () => lines.push([]));
      return lines;
    }
    await new Promise((resolve) => setTimeout(resolve));
  }
  return [];
}

const overlaps: Extension = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const mark = Decoration.mark({ class: "ide-merge-marker" });
  const markers = [...doc.toString().matchAll(/^(<{7} mine|={7}|>{7} agent)$/gm)];
  return Decoration.set(markers.map(({ index, 0: line }) => mark.range(index, index + line.length)));
});

/** An editor of `text`, with the caret at the first marker. */
export async function mergeEditor(path: string, text: Signal<string>, label: string): Promise<EditorView> {
  const extensions = [
    appearance,
    await languageFor(path),
    EditorState.lineSeparator.of("\n"),
    EditorView.clipboardInputFilter.of((pasted) => pasted.replaceAll("\r\n", "\n")),
    lineNumbers(),
    EditorView.lineWrapping,
    highlightSpecialChars(),
    history(),
    overlaps,
    keymap.of([...defaultKeymap, ...historyKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) text.value = state.doc.toString();
    }),
  ];
  const anchor = Math.max(0, text.value.indexOf("<<<<<<< mine"));
  const scrollTo = EditorView.scrollIntoView(anchor, { y: "center" });
  return new EditorView({ doc: text.value, selection: { anchor }, scrollTo, extensions });
}
