import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../language";
import { useCell } from "../state/cell";
import type { Store } from "../state/store";
import { ignoreHeldKey } from "../trusted";
import { Approval } from "./approval";
import { Composer } from "./composer";
import { DropZone } from "./drop-zone";
import { CloseButton } from "./floating";
import { FolderButton, LapsedFolder } from "./folder";
import { Notice } from "./notice";
import { Subagents, Todos } from "./progress";
import { Question } from "./question";
import { StorageNotices } from "./storage-notices";
import { TabBar } from "./tab-bar";
import { tabs } from "./tabs";

function CurrentProblem({ store }: { store: Store }): JSX.Element | null {
  const problem = useCell(store.problem);
  const dismiss = (): void => {
    store.problem.value = undefined;
  };
  return problem ? <Notice problem={problem} onDismiss={dismiss} /> : null;
}

/** When the control in focus goes away, the keyboard stays in the panel instead of falling back to the page. */
function useKeptFocus(panel: { current: HTMLElement | null }): void {
  useLayoutEffect(() => {
    const element = panel.current;
    if (!element) return;
    let focused: Element | undefined;
    element.addEventListener("focusin", (event) => {
      focused = event.target as Element;
    });
    element.addEventListener("focusout", ({ target }) =>
      setTimeout(() => {
        if (focused === target && focused.isConnected) focused = undefined;
      }),
    );
    const observer = new MutationObserver(() => {
      if (!focused || focused.isConnected) return;
      focused = undefined;
      if (document.activeElement !== document.body) return;
      (element.querySelector("textarea") ?? element.querySelector<HTMLElement>(".view"))?.focus();
    });
    observer.observe(element, { childList: true, subtree: true });
    return () => observer.disconnect();
  }, []);
}

export function App({ store }: { store: Store }): JSX.Element {
  const view = useCell(store.view);
  const browsing = useCell(store.conversations.browsing);
  const chatting = view === "chat" && !browsing;
  const View = tabs.find(({ id }) => id === view)?.view;
  const usesFiles = useCell(store.usesFiles);
  // Changes that were staged earlier stay within reach.
  const reviewing = useCell(store.review.changes).length > 0 || usesFiles || view === "changes";
  const panel = useRef<HTMLElement>(null);
  useKeptFocus(panel);
  return (
    <section class="panel" aria-label={t("Agent")} ref={panel} onKeyDown={ignoreHeldKey}>
      <DropZone store={store}>
        <div class="header">
          <TabBar tabs={tabs.filter(({ id }) => id !== "changes" || reviewing)} store={store} />
          {usesFiles && <FolderButton store={store} />}
          <CloseButton store={store} />
        </div>
        <LapsedFolder store={store} />
        <StorageNotices store={store} />
        <div class="view" id="view" role="tabpanel" aria-labelledby={`tab-${view}`} tabIndex={-1}>
          {View && <View store={store} />}
        </div>
        <div class="dock">
          {chatting && <Todos store={store} />}
          {chatting && <Subagents store={store} />}
          <CurrentProblem store={store} />
          <Approval store={store} />
          <Question store={store} />
          {chatting && <Composer store={store} />}
        </div>
      </DropZone>
    </section>
  );
}
