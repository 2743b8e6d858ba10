import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { t } from "../../i18n/language";
import { Icon } from "../../kit/icon";
import { trusted } from "../../kit/trusted";
import type { Parts } from "../../store";

/** The name of the workspace in use, unless it is the default one. */
export function useWorkspaceName({ host, folders }: Parts<"host" | "folders">): string | undefined {
  const workspace = folders.open.value ?? host.workspace.value;
  return typeof workspace === "string" ? workspace : workspace?.name;
}

export function FolderButton({ host, session, folders }: Parts<"host" | "session" | "folders">): JSX.Element {
  const name = useWorkspaceName({ host, folders });
  const open = folders.open.value;
  const starting = session.starting.value;
  return (
    <div class="folder">
      <button
        type="button"
        class="button quiet"
        title={name ? t("{name}: open another folder", { name }) : t("Let the agent work in a folder")}
        onClick={() => folders.pick()}
      >
        <Icon name={starting ? "spinner" : "folder"} />
        <span class={name ? "clipped" : "clipped unnamed"}>{name ?? t("Open folder")}</span>
      </button>
      {open && (
        <button
          type="button"
          class="button quiet square"
          aria-label={t("Close folder")}
          title={t("Close folder. Its staged changes are kept.")}
          onClick={() => folders.close()}
        >
          <Icon name="close" />
        </button>
      )}
    </div>
  );
}

export function LapsedFolder({ folders }: Parts<"folders">): JSX.Element | null {
  const handle = folders.lapsed.value;
  const open = folders.open.value;
  useEffect(() => {
    const recheck = (): void => void folders.recheck();
    window.addEventListener("focus", recheck);
    return (): void => window.removeEventListener("focus", recheck);
  }, [folders]);
  if (!handle) return null;
  return (
    <div class="lapsed">
      <span>
        <strong>{handle.name}</strong> {t("needs your permission again.")}
      </span>
      {!open && (
        <button type="button" class="button quiet" onClick={() => folders.forget()}>
          {t("Forget")}
        </button>
      )}
      <button type="button" class="button" onClick={trusted(() => folders.use(handle))}>
        {t("Reopen")}
      </button>
    </div>
  );
}
