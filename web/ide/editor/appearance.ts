import { HighlightStyle, LanguageDescription, syntaxHighlighting } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { nameOf } from "../files/paths";

const tint = (colour: string, percent: number): string =>
  `color-mix(in srgb, var(--${colour}) ${percent}%, transparent)`;

// The colours are dark (or light) enough to be read on a selection and on a diff's tints too.
const highlighting: HighlightStyle = HighlightStyle.define([
  { tag: tags.keyword, color: "light-dark(#7a2ba8, #d5aaf7)" },
  { tag: [tags.string, tags.inserted, tags.attributeValue], color: "light-dark(#125e29, #9bdba6)" },
  {
    tag: [tags.number, tags.bool, tags.null, tags.atom, tags.regexp, tags.escape],
    color: "light-dark(#8f3c00, #f5b583)",
  },
  { tag: [tags.typeName, tags.className, tags.namespace, tags.tagName], color: "light-dark(#085d6b, #7ad3df)" },
  {
    tag: [
      tags.function(tags.variableName),
      tags.function(tags.propertyName),
      tags.definition(tags.propertyName),
      tags.attributeName,
      tags.labelName,
    ],
    color: "light-dark(#1749ad, #9cc3ff)",
  },
  { tag: [tags.comment, tags.meta], color: "light-dark(#505a65, #a6b0bb)" },
  { tag: [tags.deleted, tags.invalid], color: "var(--danger)" },
  { tag: [tags.link, tags.url], color: "light-dark(#085d6b, #7ad3df)", textDecoration: "underline" },
  { tag: [tags.heading, tags.strong], fontWeight: "600" },
  { tag: tags.emphasis, fontStyle: "italic" },
  { tag: tags.strikethrough, textDecoration: "line-through" },
]);

const theme: Extension = EditorView.theme({
  "&": { color: "var(--text)", backgroundColor: "var(--background)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "20px", scrollbarWidth: "thin" },
  ".cm-content": { caretColor: "var(--accent)" },
  ".cm-cursor, .cm-dropCursor": { borderLeft: "2px solid var(--accent)" },
  ".cm-selectionBackground": { background: tint("text", 10) },
  "&.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": { background: tint("accent", 22) },
  ".cm-activeLine": { backgroundColor: tint("text", 4) },
  ".cm-gutters": { border: "none", color: "var(--muted)", backgroundColor: "var(--background)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "40px" },
  ".cm-activeLineGutter": { color: "var(--text)", backgroundColor: tint("text", 4) },
  ".cm-selectionMatch": { backgroundColor: tint("accent", 12) },
  ".cm-searchMatch": { backgroundColor: tint("warning", 18) },
  ".cm-searchMatch-selected": { outline: "1px solid var(--warning)" },
  "&.cm-focused .cm-matchingBracket": { backgroundColor: tint("accent", 20) },
  ".cm-specialChar": { color: "var(--danger)" },
  ".cm-foldPlaceholder": { padding: "0 6px", border: "none", color: "var(--muted)", backgroundColor: tint("text", 8) },
  ".cm-panels": { zIndex: "1", color: "var(--text)", backgroundColor: "var(--surface)" },
  ".cm-panels-top": { borderBottom: "1px solid var(--border)" },
  ".cm-panels-bottom": { borderTop: "1px solid var(--border)" },
  ".cm-textfield, .cm-button, .cm-button:active": {
    height: "24px",
    padding: "0 8px",
    border: "1px solid var(--border)",
    borderRadius: "4px",
    background: "var(--background)",
    fontSize: "12px",
  },
  ".cm-tooltip": {
    border: "1px solid var(--border)",
    backgroundColor: "var(--background)",
    boxShadow: "var(--shadow)",
  },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { color: "var(--on-accent)", background: "var(--accent)" },
});

/** The theme and highlighting of every editor, in light and dark. Import it only from code that loads on demand. */
export const appearance: Extension = [theme, syntaxHighlighting(highlighting)];

/** Loads the language that a file's name calls for. One that cannot be fetched leaves the text plain. */
export async function languageFor(path: string): Promise<Extension> {
  return (
    (await LanguageDescription.matchFilename(languages, nameOf(path))
      ?.load()
      .catch(() => undefined)) ?? []
  );
}
