import { t } from "../../ui/i18n/language";
import { pick } from "../shell/picker";
import type { Workspace } from "../workspace";
import { folderOf, nameOf } from "./paths";

/** As compilers write it: `main.ts:12`, or `main.ts:12:5`. */
const WITH_LINE: RegExp = /^(.*?):(\d*)(?::\d*)?$/;

/** Tells `heard` the line that is typed after the name, and hides it from the picker, which matches all that it reads. */
function listenForLine(signal: AbortSignal, heard: (line: number | undefined) => void): void {
  const onInput = ({ target: field }: Event): void => {
    if (!(field instanceof HTMLInputElement)) return;
    const { value, selectionStart, selectionEnd } = field;
    const [, name, line] = WITH_LINE.exec(value) ?? [];
    heard(Number(line) || undefined);
    if (name === undefined) return;
    field.value = name;
    addEventListener("input", () => Object.assign(field, { value, selectionStart, selectionEnd }), { once: true });
  };
  addEventListener("input", onInput, { capture: true, signal });
}

/** Opens a file by a few letters of its path. Recent files come first, so `:12` alone stays in the one in front. */
export async function quickOpen(workspace: Workspace): Promise<void> {
  const { ide, files, editors } = workspace;
  const paths = await ide.jobs.run(t("Listing the files"), t("The files could not be listed"), async () => {
    await files.load();
    return new Set(files.paths.value);
  });
  if (!paths) return;
  const recent = files.recent.value.filter((path) => paths.has(path) || path === editors.active.value);
  const items = [...new Set([...recent, ...paths])].map((path) => ({
    label: nameOf(path),
    detail: folderOf(path),
    value: path,
  }));
  const picked = new AbortController();
  let line: number | undefined;
  listenForLine(picked.signal, (typed) => {
    line = typed;
  });
  const path = await pick(ide, { label: t("Go to file"), placeholder: t("File name, or name:line"), items });
  picked.abort();
  if (path !== undefined) await editors.open(path, line);
}
