import type { JSX } from "preact";
import { language, t } from "../../ui/i18n/language";
import { Icon } from "../../ui/kit/icon";
import { SIGNS, useSign } from "../../ui/session/views/sign";
import { ChatPane } from "../chat/pane";
import { NARROW, type ViewId, type Workspace } from "../workspace";
import { Boundary } from "./boundary";
import { FlankPane } from "./flank";
import { spelled } from "./keys";
import type { View } from "./view";
import { views } from "./views";

function Rail({ workspace }: { workspace: Workspace }): JSX.Element {
  const front = workspace.view.value;
  const chatOpen = workspace.ide.look.chat.open.value;
  const sign = useSign(workspace.store, true);
  const press = (id: ViewId): void => {
    if (id === front && !matchMedia(NARROW).matches) workspace.toggle("side");
    else workspace.show(id, id === front && workspace.pane.value === "side" ? "main" : "side");
  };
  return (
    <nav class="ide-rail" aria-label={t("Views")}>
      {views.map(({ id, label, icon, badge: Badge }) => (
        <button
          key={id}
          type="button"
          aria-label={label()}
          title={label()}
          aria-current={id === front}
          onClick={() => press(id)}
        >
          <Icon name={icon} />
          <span class="ide-rail-badge">{Badge && <Badge workspace={workspace} />}</span>
        </button>
      ))}
      <button
        type="button"
        class="ide-rail-chat"
        aria-label={t("Show or hide the chat")}
        title={`${t("Show or hide the chat")} (${spelled("Mod+J")})`}
        data-open={chatOpen}
        onClick={() => workspace.toggle("chat")}
      >
        <Icon name="chats" />
        {sign !== "idle" && <span class={`ide-dot ${sign}`} title={SIGNS[sign].text()} />}
      </button>
    </nav>
  );
}

/** The panes of the workspace in front. */
export function Bench({ workspace }: { workspace: Workspace }): JSX.Element {
  const id = workspace.view.value;
  const pane = workspace.pane.value;
  const { side: Side, main: Main, label } = views.find((view) => view.id === id) as View;
  const { look } = workspace.ide;
  return (
    <div class="ide-bench" data-pane={pane}>
      <Rail workspace={workspace} />
      <FlankPane name="side" label={label()} flank={look.side}>
        <Boundary key={Side}>
          <Side workspace={workspace} />
        </Boundary>
      </FlankPane>
      <main class="ide-main">
        <Boundary key={Main}>
          <Main workspace={workspace} />
        </Boundary>
      </main>
      <FlankPane name="chat" label={t("Chat")} flank={look.chat}>
        {/* Messages are drawn once, so a new language starts them afresh. */}
        <Boundary key={language.value}>
          <ChatPane workspace={workspace} />
        </Boundary>
      </FlankPane>
    </div>
  );
}
