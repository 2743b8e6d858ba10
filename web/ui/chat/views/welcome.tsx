import { type Context, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import { t } from "../../i18n/language";
import { Empty } from "../../kit/empty";
import { Icon } from "../../kit/icon";
import { useWorkspaceName } from "../../session/views/folder";
import type { Parts } from "../../store";

export interface Greeting {
  title: string;
  text: string;
}

/** Takes the place of the usual words, where the agent has another job. */
export const Greeting: Context<Greeting | undefined> = createContext<Greeting | undefined>(undefined);

export function Welcome({ host, front, model, folders }: Parts<"host" | "front" | "model" | "folders">): JSX.Element {
  const workspace = useWorkspaceName({ host, folders });
  const usesFiles = host.usesFiles.value;
  const offerFolder = usesFiles && !workspace;
  const { title, text } = useContext(Greeting) ?? {
    title: usesFiles && workspace ? t("What shall we do in {workspace}?", { workspace }) : t("What shall we work on?"),
    text: usesFiles
      ? t("The agent searches, reads and edits. Your files change only when you accept its work.")
      : t("Ask a question, or say what you want done here."),
  };
  return (
    <Empty icon="keel" title={title}>
      <p>{text}</p>
      <div class="empty-actions">
        {!model.current.value && (
          <button type="button" class="button primary" onClick={() => front.show("settings")}>
            <Icon name="sliders" />
            {t("Choose a model")}
          </button>
        )}
        {offerFolder && (
          <button type="button" class="button" onClick={() => folders.pick()}>
            <Icon name="folder" />
            {t("Choose a folder")}
          </button>
        )}
      </div>
      {offerFolder && (
        <p class="small">
          {t("Or drop a folder here.")}
          <br />
          {t("Without one, files stay in this browser.")}
        </p>
      )}
    </Empty>
  );
}
