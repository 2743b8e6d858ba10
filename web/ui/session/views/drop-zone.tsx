import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../i18n/language";
import { Icon } from "../../kit/icon";
import { failure } from "../../kit/problem";
import type { Parts } from "../../store";

type Item = DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle | null> };

async function receive(
  { host, problems, front, folders, chat }: Parts<"host" | "problems" | "front" | "folders" | "chat">,
  transfer: DataTransfer,
): Promise<void> {
  // The items are emptied when the event ends, so all is taken from them before the first await.
  const items = ([...transfer.items] as Item[]).filter(({ kind }) => kind === "file");
  const isFolder = (item: Item): boolean => item.webkitGetAsEntry()?.isDirectory ?? false;
  const files = items.flatMap((item) => (isFolder(item) ? [] : (item.getAsFile() ?? [])));
  const dropped = items.filter(isFolder).map((item) => item.getAsFileSystemHandle?.().catch(() => null));

  const [handle] = await Promise.all(dropped);
  if (dropped.length > 0 && !host.usesFiles.value) {
    const [title, message] = [t("The folder was not opened"), t("The agent on this page does not work in folders.")];
    problems.current.value = { title, message, hint: t("Drop files to attach them.") };
  } else if (dropped.length === 1 && handle) await folders.use(handle as FileSystemDirectoryHandle);
  else if (dropped.length > 0) {
    const error =
      dropped.length > 1
        ? failure(
            t("You dropped {n} folders, and the agent works in one.", { n: dropped.length }),
            t("Drop one, or the folder that holds them."),
          )
        : failure(
            t("The browser did not hand the folder over."),
            t("Use Chrome or Edge, on https or localhost, and a folder that is not a system folder."),
          );
    await problems.attempt(t("The folder was not opened"), () => Promise.reject(error));
  }
  if (files.length > 0) {
    front.view.value = "chat";
    const problem = dropped.length > 0 ? problems.current.value : undefined;
    chat.attachments.add(files);
    problems.current.value = problem;
  }
}

/** A dropped folder becomes the workspace, and dropped files become attachments. */
export function DropZone({
  host,
  problems,
  front,
  folders,
  chat,
  children,
}: Parts<"host" | "problems" | "front" | "folders" | "chat"> & { children: ComponentChildren }): JSX.Element {
  const [over, setOver] = useState(false);
  const holdsFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  const hover = (event: DragEvent): void => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    setOver(true);
  };
  const leave = (event: DragEvent): void => {
    if (!(event.currentTarget as Node).contains(event.relatedTarget as Node | null)) setOver(false);
  };
  const drop = (event: DragEvent): void => {
    setOver(false);
    if (!event.dataTransfer || !holdsFiles(event)) return;
    event.preventDefault();
    void receive({ host, problems, front, folders, chat }, event.dataTransfer);
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the folder and attach buttons do the same by keyboard
    <div class="drop-zone" onDragEnter={hover} onDragOver={hover} onDragLeave={leave} onDrop={drop}>
      {children}
      {over && (
        <div class="drop-cover">
          <Icon name="folder" />
          {host.usesFiles.value
            ? t("Drop a folder to work in it, or files to attach them")
            : t("Drop files to attach them")}
        </div>
      )}
    </div>
  );
}
