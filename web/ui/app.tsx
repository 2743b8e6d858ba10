import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { Dock } from "./chat/views/dock";
import { t } from "./i18n/language";
import { useKeptFocus } from "./kit/kept-focus";
import { ignoreHeldKey } from "./kit/trusted";
import { DropZone } from "./session/views/drop-zone";
import { FolderButton, LapsedFolder } from "./session/views/folder";
import { MovedFolderBar } from "./session/views/moved-folder";
import { RuntimeNotices } from "./session/views/runtime-notices";
import type { Store } from "./store";
import { TabBar } from "./tab-bar";
import { sharedTabs, type Tab } from "./tabs";

interface Props {
  store: Store;
  /** More views, whose tabs come after Chat and Changes. */
  tabs?: Tab[];
  /** Drawn at the end of the header. */
  corner?: ComponentChildren;
  /** Drawn above the message box. */
  byComposer?: ComponentChildren;
  /** Drawn under the header. */
  children?: ComponentChildren;
}

export function App({ store, tabs: more = [], corner, byComposer, children }: Props): JSX.Element {
  const { host, preferences, problems, front, session, folders, chat } = store;
  const { conversations, recipes, review } = store;
  const tabs = sharedTabs(store).toSpliced(2, 0, ...more);
  const view = front.view.value;
  const browsing = front.browsing.value;
  const chatting = view === "chat" && !browsing;
  const usesFiles = host.usesFiles.value;
  // Changes that were staged earlier stay within reach.
  const reviewing = review.changes.value.length > 0 || usesFiles || view === "changes";
  const drafting = recipes.editing.value !== undefined || view === "recipes";
  const hasRecipes = recipes.saved.value.length > 0 || drafting || preferences.read().recipes;
  const shown = tabs.filter(({ id }) => (id !== "changes" || reviewing) && (id !== "recipes" || hasRecipes));
  const panel = useRef<HTMLElement>(null);
  useKeptFocus(panel);
  return (
    <section class="panel" aria-label={t("Agent")} ref={panel} onKeyDown={ignoreHeldKey}>
      <DropZone {...{ host, problems, front, folders, chat }}>
        <div class="header">
          <TabBar tabs={shown} front={front} />
          {usesFiles && <FolderButton {...{ host, session, folders }} />}
          {corner}
        </div>
        <LapsedFolder folders={folders} />
        <MovedFolderBar folders={folders} />
        <RuntimeNotices {...{ preferences, folders, conversations }} />
        {children}
        <div class="view" id="view" role="tabpanel" aria-labelledby={`tab-${view}`} tabIndex={-1}>
          {tabs.find(({ id }) => id === view)?.view}
        </div>
        <Dock store={store} chatting={chatting}>
          {byComposer}
        </Dock>
      </DropZone>
    </section>
  );
}
