import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { confirm } from "../shell/confirm";
import type { Workspace } from "../workspace";
import { useDraft, useRead } from "./hooks";
import { Form, Page, type Props } from "./parts";

/** Whether to go on saving a text that was `base` when the user began, and is `now`. */
export async function mayReplace({ ide }: Workspace, base: string, now: string): Promise<boolean> {
  const message = t("The agent or another tab changed this text while you were editing. Saving drops that change.");
  return base === now || confirm(ide, t("Replace the newer text?"), message, t("Replace"));
}

interface TextProps extends Props {
  name: "persona" | "memory";
  label: string;
  example: string;
}

function OwnText({ workspace, name, label, example }: TextProps): JSX.Element {
  const [read, again] = useRead(workspace, (agent) => agent.instructions.get(name));
  const draft = useDraft(workspace, `${name} ${workspace.key}`, { base: read ?? "", text: read ?? "" });
  const { base, text } = draft.value;
  const save = async (): Promise<boolean> => {
    if (!(await mayReplace(workspace, base, await (await workspace.agent()).instructions.get(name)))) return false;
    await (await workspace.agent()).instructions.set(name, text);
    again();
    return true;
  };
  return (
    <Form changed={text !== base} discard={draft.discard} save={save}>
      <textarea
        class="field"
        aria-label={label}
        disabled={read === undefined}
        placeholder={example}
        value={text}
        onInput={(event) => draft.set({ base, text: event.currentTarget.value })}
      />
    </Form>
  );
}

export function Persona({ workspace }: Props): JSX.Element {
  return (
    <Page
      about={t(
        "Who the agent is in this workspace, and how it should speak. It is part of every request. Up to 16 KiB.",
      )}
    >
      <OwnText
        workspace={workspace}
        name="persona"
        label={t("Persona")}
        example={t("For example: Be brief, and explain each change.")}
      />
    </Page>
  );
}

export function Memory({ workspace }: Props): JSX.Element {
  return (
    <Page
      about={t(
        "What the agent knows in every conversation of this workspace. It adds a line only with your approval. Up to 16 KiB.",
      )}
    >
      <OwnText workspace={workspace} name="memory" label={t("Memory")} example={t("Nothing is remembered yet.")} />
    </Page>
  );
}
