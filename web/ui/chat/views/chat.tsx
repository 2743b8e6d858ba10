import type { JSX } from "preact";
import { t } from "../../i18n/language";
import { Icon } from "../../kit/icon";
import type { Parts, Store } from "../../store";
import { Conversation } from "./conversation";
import { ConversationList } from "./conversation-list";

function TitleBar({ front, conversations }: Parts<"front" | "conversations">): JSX.Element {
  const browsing = front.browsing.value;
  const title = conversations.state.value?.conversation.title;
  return (
    <div class="title-bar">
      <button
        type="button"
        class="button quiet title"
        title={t("All conversations of this workspace")}
        aria-expanded={browsing}
        onClick={() => (browsing ? front.show("chat") : conversations.browse())}
      >
        <Icon name="chats" />
        <span class="clipped">{(!browsing && title) || t("Conversations")}</span>
        <Icon name="chevron" />
      </button>
      <button
        type="button"
        class="button quiet"
        aria-label={t("New conversation")}
        onClick={() => conversations.open()}
      >
        <Icon name="plus" />
        {t("New")}
      </button>
    </div>
  );
}

/** The Chat tab: the open conversation, or the list of them all. */
export function Chat({ store }: { store: Store }): JSX.Element {
  const { front, conversations, transcript } = store;
  const browsing = front.browsing.value;
  const edition = transcript.edition.value;
  return (
    <>
      <TitleBar front={front} conversations={conversations} />
      {browsing ? <ConversationList conversations={conversations} /> : <Conversation key={edition} store={store} />}
    </>
  );
}
