import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { t } from "../../i18n/language";
import { Icon } from "../../kit/icon";
import { trusted } from "../../kit/trusted";
import type { Store } from "../store";

/** The name of the workspace in use, unless it is the default one. */
export function useWorkspaceName(store: Store): string | undefined {
  const host = store.hostWorkspace.value;
  const workspace = store.folders.open.value ?? host;
  return typeof workspace === "string" ? workspace : workspace?.name;
}

export function FolderButton({ store }: { store: Store }): JSX.Element {
  const name = useWorkspaceName(store);
  const open = store.folders.open.value;
  const starting = store.session.starting.value;
  return (
    <div class="folder">
      <button
        type="button"
        class="button quiet"
        title={name ? t("{name}: open another folder", { name }) : t("Let the agent work in a folder")}
        onClick={() => store.folders.pick()}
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
          onClick={() => store.folders.close()}
        >
          <Icon name="close" />
        </button>
      )}
    </div>
  );
}

export function LapsedFolder({ store }: { store: Store }): JSX.Element | null {
  const handle = store.folders.lapsed.value;
  const open = store.folders.open.value;
  useEffect(() => {
    const recheck = (): void => void store.folders.recheck();
    window.addEventListener("focus", recheck);
    return (): void => window.removeEventListener("focus", recheck);
  }, [store]);
  if (!handle) return null;
  return (
    <div class="lapsed">
      <span>
        <strong>{handle.name}</strong> {t("needs your permission again.")}
      </span>
      {!open && (
        <button type="button" class="button quiet" onClick={() => store.folders.forget()}>
          {t("Forget")}
        </button>
      )}
      <button type="button" class="button" onClick={trusted(() => store.folders.use(handle))}>
        {t("Reopen")}
      </button>
    </div>
  );
}
