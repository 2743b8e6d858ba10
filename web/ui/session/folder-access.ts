import { t } from "../i18n/language";
import { failure } from "../kit/problem";

// The parts of File System Access that only Chromium has, and TypeScript's library lacks.
type Permission = (options: { mode: "readwrite" }) => Promise<PermissionState>;
export type Handle = FileSystemDirectoryHandle & { queryPermission?: Permission; requestPermission?: Permission };
type Picker = { showDirectoryPicker?(options: { mode: "readwrite" }): Promise<Handle> };

export const READ_WRITE = { mode: "readwrite" } as const;

export function canPickFolders(): boolean {
  return Boolean((window as Picker).showDirectoryPicker);
}

/** Gives undefined if the user cancels. */
export async function pickFolder(): Promise<FileSystemDirectoryHandle | undefined> {
  if (!canPickFolders()) {
    throw failure(
      t("This browser cannot open folders on this page."),
      t("Use Chrome or Edge, on https or localhost. You can still attach files."),
    );
  }
  return (window as Picker).showDirectoryPicker?.(READ_WRITE).catch((error: Error) => {
    if (error.name === "AbortError") return undefined;
    throw failure(
      t("The browser refused the folder picker: {cause}", { cause: error.message }),
      t("Drop the folder on the panel instead."),
    );
  });
}

/** Whether only a click can renew the permission to edit a folder. */
export async function hasLapsed(handle: Handle): Promise<boolean> {
  return ((await handle.queryPermission?.(READ_WRITE).catch(() => "prompt")) ?? "granted") !== "granted";
}

/** Without a fresh click the request fails, so its problem should have a button that supplies one. */
export async function askToEdit(handle: Handle): Promise<void> {
  const permission = await handle.requestPermission?.(READ_WRITE).catch(() => "prompt");
  if (permission && permission !== "granted") {
    throw failure(
      t("The browser did not give permission to edit “{name}”.", { name: handle.name }),
      t("Try again and allow editing, or allow file editing in this site's settings."),
    );
  }
}

/** A folder that may not be read is not known to be missing. */
export function isMissing(folder: FileSystemDirectoryHandle): Promise<boolean> {
  const gone = ({ name }: Error): boolean => name === "NotFoundError" || name === "TypeMismatchError";
  return folder
    .keys()
    .next()
    .then(() => false, gone);
}
