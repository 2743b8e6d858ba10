import type { JSX } from "preact";
import { plural, t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import { download } from "../../ui/kit/download";
import { Icon, type IconName } from "../../ui/kit/icon";
import { askToEdit, pickFolder } from "../../ui/session/folder-access";
import { confirm } from "../shell/confirm";
import type { Workspace } from "../workspace";
import { unsavedText } from "./export";
import { droppedFolder } from "./sources";

function attach(workspace: Workspace, place: Promise<FileSystemDirectoryHandle | null | undefined>): Promise<void> {
  const { ide } = workspace;
  return ide.jobs.run(t("Attaching the folder"), t("The folder was not attached"), async () => {
    const folder = await place;
    if (!folder) return;
    await askToEdit(folder);
    await ide.workspaces.relocate(workspace, folder);
  });
}

function exportPending(workspace: Workspace): Promise<void> {
  return workspace.ide.jobs.run(t("Packing the zip"), t("The workspace was not exported"), async () => {
    const changes = await workspace.ide.recent.ask((workspaces) => workspaces.exportChanges(workspace.id));
    const drafts = await unsavedText(workspace);
    if (changes.length + drafts.length === 0) throw new Error(t("It has no staged changes and no unsaved text."));
    const { pack } = await import("../../platform/zip");
    download(await pack(workspace.name, [], { changes, drafts }), `${workspace.name}.zip`);
  });
}

function forget(workspace: Workspace): Promise<void> {
  const { ide } = workspace;
  return ide.jobs.run(t("Deleting…"), t("The workspace was not removed"), () =>
    ide.recent.ask(async (workspaces) => {
      const stored = (await workspaces.list()).find(({ id }) => id === workspace.id);
      const title = t("Forget {name}?", { name: visible(workspace.name) });
      const loss = t("Its conversations, history, memory and unsaved text are deleted for good.");
      if (!(await confirm(ide, title, `${loss} ${stagedLoss(stored?.changes)}`, t("Forget")))) return;
      await ide.workspaces.close(workspace);
      if (stored) await workspaces.forget(stored.id, { discard: true });
      await ide.workspaces.refresh();
    }),
  );
}

/** The sentence for a question about removing a workspace. */
export function stagedLoss(changes: number = 0): string {
  return changes ? plural(changes, "{n} staged change is lost too.", "{n} staged changes are lost too.") : "";
}

/** What shows in place of a workspace whose folder is no longer where it was. */
export function Moved({ workspace }: { workspace: Workspace }): JSX.Element {
  const { ide } = workspace;
  const busy = ide.jobs.running.value.length > 0;
  const others = ide.workspaces.open.value.filter(
    ({ source, missing }) => typeof source !== "string" && !missing.value,
  );
  const way = (icon: IconName, title: string, about: string, run: () => unknown): JSX.Element => (
    <button key={title} type="button" aria-disabled={busy} onClick={() => busy || run()}>
      <Icon name={icon} />
      <strong>{title}</strong>
      <span class="muted">{about}</span>
    </button>
  );
  const onDrop = (event: DragEvent): void => {
    const [item] = event.dataTransfer?.items ?? [];
    const folder = item && droppedFolder(item);
    if (!folder) return;
    event.preventDefault();
    void attach(workspace, folder);
  };
  return (
    <main class="ide-start ide-moved scroller" onDrop={onDrop}>
      <div>
        <h1>{t("{name} was moved, renamed or deleted", { name: visible(workspace.name) })}</h1>
        <p class="ide-start-lead">{t("Its staged changes, conversations and history are kept in this browser.")}</p>
        <div class="ide-ways" aria-busy={busy}>
          {way("folder", t("Find the folder"), t("Or drop it here"), () => attach(workspace, pickFolder()))}
          {others.map((other) =>
            way("folder", t("It is now {name}", { name: ide.workspaces.title(other) }), t("Open in another tab"), () =>
              attach(workspace, Promise.resolve(other.source as FileSystemDirectoryHandle)),
            ),
          )}
          {way("archive", t("Export a zip"), t("Staged changes and unsaved text"), () => exportPending(workspace))}
          {way("close", t("Forget it"), t("Deletes what is kept"), () => forget(workspace))}
        </div>
      </div>
    </main>
  );
}
