import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../i18n/language";
import { visible } from "../../i18n/words";
import { trusted } from "../../kit/trusted";
import type { Parts } from "../../store";

/** Offers the ways on from a folder that is no longer where it was. */
export function MovedFolderBar({ folders }: Parts<"folders">): JSX.Element | null {
  const { moved } = folders;
  const [folder, open] = [moved.folder.value, folders.open.value];
  const [doomed, setDoomed] = useState<FileSystemDirectoryHandle>();
  if (!folder) return null;
  const name = visible(folder.name);
  const button = (label: string, run: () => unknown): JSX.Element => (
    <button key={label} type="button" class="button" onClick={trusted(run)}>
      {label}
    </button>
  );
  return (
    <section class="lapsed moved-folder" aria-label={t("{name} was moved, renamed or deleted", { name })}>
      <span>
        <strong>{t("{name} was moved, renamed or deleted", { name })}</strong>
        <br />
        {doomed === folder
          ? t("Its staged changes, conversations and history will be deleted for good.")
          : t("Its staged changes, conversations and history are kept in this browser.")}
      </span>
      {doomed === folder
        ? [button(t("Cancel"), () => setDoomed(undefined)), button(t("Delete for good"), () => moved.discard())]
        : [
            open &&
              open !== folder &&
              button(t("It is now {name}", { name: visible(open.name) }), () => moved.attach(open)),
            button(t("Find the folder"), () => moved.attach()),
            button(t("Save the staged files"), () => moved.saveFiles()),
            button(t("Discard"), () => setDoomed(folder)),
          ]}
    </section>
  );
}
