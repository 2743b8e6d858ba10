import { t } from "../../ui/i18n/language";
import type { Store } from "../../ui/store";
import type { Place } from "../host/activity";

/** Turns the panel to a conversation of any workspace. A run in the one that it leaves goes on. */
export async function showConversation(store: Store, { workspace, conversation }: Place): Promise<void> {
  store.front.show("chat");
  await store.problems.attempt(t("The conversation was not opened"), async () => {
    await store.session.restart({ workspace, conversation });
    const conversations = { ...store.preferences.read().conversations, [store.host.keyOf(workspace)]: conversation };
    store.preferences.write({ conversations });
    const folder = typeof workspace === "string" ? undefined : workspace;
    store.folders.open.value = folder;
    store.folders.lapsed.value = undefined;
    await Promise.all([store.preferences.setFolder(folder), store.folders.recheck(), store.review.refresh()]);
  });
}
