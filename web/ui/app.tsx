import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { Dock } from "./chat/views/dock";
import { CloseButton } from "./floating";
import { t } from "./i18n/language";
import { useKeptFocus } from "./kit/kept-focus";
import { ignoreHeldKey } from "./kit/trusted";
import type { Store } from "./session/store";
import { DropZone } from "./session/views/drop-zone";
import { FolderButton, LapsedFolder } from "./session/views/folder";
import { MovedFolderBar } from "./session/views/moved-folder";
import { StorageNotices } from "./session/views/storage-notices";
import { TabBar } from "./tab-bar";
import { tabs as panelTabs, type Tab } from "./tabs";

interface Props {
  store: Store;
  /** More views, whose tabs come after Chat and Changes. */
  tabs?: Tab[];
  /** Drawn under the header. */
  children?: ComponentChildren;
}

export function App({ store, tabs: more = [], children }: Props): JSX.Element {
  const tabs = panelTabs.toSpliced(2, 0, ...more);
  const view = store.view.value;
  const browsing = store.conversations.browsing.value;
  const chatting = view === "chat" && !browsing;
  const View = tabs.find(({ id }) => id === view)?.view;
  const usesFiles = store.usesFiles.value;
  // Changes that were staged earlier stay within reach.
  const reviewing = store.review.changes.value.length > 0 || usesFiles || view === "changes";
  const drafting = store.recipes.editing.value !== undefined || view === "recipes";
  const hasRecipes = store.recipes.saved.value.length > 0 || drafting || store.preferences.read().recipes;
  const shown = tabs.filter(({ id }) => (id !== "changes" || reviewing) && (id !== "recipes" || hasRecipes));
  const panel = useRef<HTMLElement>(null);
  useKeptFocus(panel);
  return (
    <section class="panel" aria-label={t("Agent")} ref={panel} onKeyDown={ignoreHeldKey}>
      <DropZone store={store}>
        <div class="header">
          <TabBar tabs={shown} store={store} />
          {usesFiles && <FolderButton store={store} />}
          <CloseButton store={store} />
        </div>
        <LapsedFolder store={store} />
        <MovedFolderBar store={store} />
        <StorageNotices store={store} />
        {children}
        <div class="view" id="view" role="tabpanel" aria-labelledby={`tab-${view}`} tabIndex={-1}>
          {View && <View store={store} />}
        </div>
        <Dock store={store} chatting={chatting} />
      </DropZone>
    </section>
  );
}
