import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import type { Buffer } from "./buffer";
import type { Editors } from "./editors";
import type { Tab } from "./tab";

const CHARSETS: string[] =
  "windows-1252 windows-1250 windows-1251 windows-1253 windows-1254 windows-1255 windows-1256 windows-1257 windows-1258 windows-874 iso-8859-2 iso-8859-15 koi8-r macintosh gbk gb18030 big5 shift_jis euc-jp euc-kr".split(
    " ",
  );

/** Names the file's encoding, and reopens the file in another. */
export function EncodingChoice({ editors, tab }: { editors: Editors; tab: Tab }): JSX.Element {
  const { base, charset, dirty, drift } = tab.state.value;
  const unsaved = dirty || drift === "deleted";
  const unicode = charset ? "Unicode" : (base?.encoding.toUpperCase() ?? t("Reopen with encoding"));
  return (
    <select
      class="ide-editor-encoding"
      aria-label={t("Reopen with encoding")}
      title={unsaved ? t("Save first to reopen with another encoding") : t("Reopen with encoding")}
      disabled={unsaved}
      value={charset ?? ""}
      onChange={(event) => editors.reopen(tab, event.currentTarget.value || undefined)}
    >
      <option value="">{unicode}</option>
      {CHARSETS.map((name) => (
        <option key={name} value={name}>
          {name.toUpperCase()}
        </option>
      ))}
    </select>
  );
}

function Position({ buffer }: { buffer: Buffer }): JSX.Element {
  return (
    <button type="button" title={t("Go to line")} onClick={() => buffer.askForLine()}>
      {t("Ln {line}, Col {column}", buffer.position.value)}
    </button>
  );
}

export function StatusLine({ editors, tab }: { editors: Editors; tab: Tab }): JSX.Element {
  const { path, buffer, base, previewing } = tab.state.value;
  return (
    <div class="ide-editor-status">
      <span class="clipped">{visible(path)}</span>
      <span id="ide-editor-escape" class="clipped">
        {t("Esc, then Tab, leaves the editor")}
      </span>
      {buffer && !previewing && <Position buffer={buffer} />}
      {base && <EncodingChoice editors={editors} tab={tab} />}
      {base && <span>{base.lineEnd === "mixed" ? t("Mixed line ends") : base.lineEnd.toUpperCase()}</span>}
    </div>
  );
}
