import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import { Icon } from "../../ui/kit/icon";
import type { Parts } from "../../ui/store";
import { loanTo, takeBack } from "../browser/lent";
import { frameAt } from "../browser/places";
import type { BrowserService } from "../browser/service";
import { originOf } from "../browser/sites";
import { remote } from "../worker-calls";
import { grantSite } from "./granting";

/** What Chrome says of a tab, for the user's eyes only. It gives a title only for a site that is allowed. */
interface Named {
  id: number;
  origin?: string;
  name: string;
}

async function named({ id = 0, title }: chrome.tabs.Tab): Promise<Named> {
  const origin = originOf((await frameAt(id))?.url ?? "");
  return { id, origin, name: visible(title || (origin ? new URL(origin).host : t("No web page"))) };
}

/** If the panel is itself open as a tab, it is the one that the user looked at last. */
async function tabInSight(): Promise<Named | undefined> {
  const own = await chrome.tabs.getCurrent();
  const tabs = await chrome.tabs.query(own ? {} : { active: true, currentWindow: true });
  const [latest] = tabs
    .filter(({ id, active, groupId }) => id !== own?.id && (active || groupId < 0))
    .sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0));
  return latest && named(latest);
}

async function tabLentTo(conversation: string): Promise<(Named & { selection: string }) | undefined> {
  const loan = await loanTo(conversation);
  const tab = loan && (await chrome.tabs.get(loan.id).then(named, () => undefined));
  return tab && { ...tab, selection: tab.origin === loan.origin ? loan.selection : "" };
}

/** "Use this tab", and the tab that the conversation has been given. */
export function UserTab({
  problems,
  session,
  conversations,
}: Parts<"problems" | "session" | "conversations">): JSX.Element | null {
  const conversation = conversations.state.value?.conversation.id ?? "";
  const inSight = useSignal<Named | undefined>(undefined);
  const lent = useSignal<Awaited<ReturnType<typeof tabLentTo>>>(undefined);
  useEffect(() => {
    let latest = 0;
    const look = async (): Promise<void> => {
      const turn = ++latest;
      const found = await Promise.all([tabInSight(), tabLentTo(conversation)]);
      if (turn === latest) [inSight.value, lent.value] = found;
    };
    const { tabs, storage, permissions } = chrome;
    const events = [tabs.onActivated, tabs.onUpdated, tabs.onRemoved, storage.session.onChanged, permissions.onAdded];
    for (const event of events) event.addListener(look);
    void look();
    return (): void => {
      latest++;
      for (const event of events) event.removeListener(look);
    };
  }, [conversation]);

  const [tab, given] = [inSight.value, lent.value];
  const lend = async ({ isTrusted }: Event): Promise<void> => {
    const { id, origin } = tab as Required<Named>;
    if (!isTrusted || !(await grantSite(problems, origin))) return;
    await problems.attempt(t("The tab was not handed over"), async () => {
      const { conversation } = await (await session.agent()).state();
      await remote<BrowserService>("browser").lend(id, origin, conversation.id);
    });
  };
  if (!given && !tab?.origin) return null;
  return (
    <div class="user-tab">
      {given && (
        <div class="user-tab-lent" role="status" title={given.origin}>
          <Icon name="check" />
          <span class="clipped">
            {t("Using {name}", { name: given.name })}
            {given.selection && (
              <q class="clipped muted">{visible(given.selection.slice(0, 200).replaceAll("\n", " "))}</q>
            )}
          </span>
          <button
            type="button"
            class="button quiet square"
            aria-label={t("Take the tab back")}
            title={t("Take the tab back")}
            onClick={() => takeBack(conversation)}
          >
            <Icon name="close" />
          </button>
        </div>
      )}
      {tab?.origin && (
        <button
          type="button"
          class="button quiet"
          title={t("Lets the agent read and operate this tab of {origin}, and gives it the selected text", {
            origin: tab.origin,
          })}
          onClick={lend}
        >
          <Icon name="pane" />
          {t("Use this tab")} {tab.id !== given?.id && <span class="clipped muted">{tab.name}</span>}
        </button>
      )}
    </div>
  );
}
