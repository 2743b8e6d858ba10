import { t } from "../../ui/i18n/language";

/** CodeMirror's own texts, for `EditorState.phrases`. `$` is its slot. */
export function codeMirrorPhrases(): Record<string, string> {
  return {
    Find: t("Find"),
    Replace: t("Replace"),
    next: t("Next match"),
    previous: t("Previous match"),
    all: t("Select all"),
    "match case": t("Match case"),
    regexp: t("Regular expression"),
    "by word": t("Whole word"),
    replace: t("Replace"),
    "replace all": t("Replace all"),
    close: t("Close"),
    "Go to line": t("Go to line"),
    go: t("Go"),
    "current match": t("current match"),
    "on line": t("on line"),
    "replaced match on line $": t("replaced match on line $"),
    "replaced $ matches": t("replaced $ matches"),
    "Control character": t("Control character"),
    "Selection deleted": t("Selection deleted"),
    "Fold line": t("Fold line"),
    "Unfold line": t("Unfold line"),
    "Folded lines": t("Folded lines"),
    "Unfolded lines": t("Unfolded lines"),
    "folded code": t("folded code"),
    unfold: t("Unfold line"),
    to: t("to"),
    Completions: t("Completions"),
    "$ unchanged lines": t("$ unchanged lines"),
  };
}
