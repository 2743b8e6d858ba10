import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { Inspector } from "../../ui/settings/views/inspector";
import { useChosen, useDraft } from "./hooks";
import { Form, type Props } from "./parts";

function Toolsets({ workspace }: Props): JSX.Element {
  const [{ toolsets = [] }, update] = useChosen(workspace);
  const draft = useDraft(workspace, "toolsets", toolsets);
  const offered = {
    files: t("Read, search and change files"),
    history: t("Look at and undo earlier changes"),
    agent: t("Plans, questions, memory, skills and sub-agents"),
    code: t("Run code and tests in a sandbox"),
    git: t("Read a repository, and commit"),
    web: t("Fetch pages and search the web"),
  };
  const toggle = (toggled: string): void =>
    draft.set(Object.keys(offered).filter((name) => draft.value.includes(name) !== (name === toggled)));
  return (
    <div class="ide-setting">
      <Form {...draft} save={() => update(() => ({ toolsets: draft.value }))}>
        <legend>{t("Toolsets")}</legend>
        {Object.entries(offered).map(([name, about]) => (
          <label key={name} class="ide-setting-check">
            <input type="checkbox" checked={draft.value.includes(name)} onInput={() => toggle(name)} />
            <code>{name}</code>
            <span class="muted">{about}</span>
          </label>
        ))}
      </Form>
    </div>
  );
}

export function Tools({ workspace }: Props): JSX.Element {
  const chosen = workspace.store.inspector.chosen.value;
  return (
    <div class="scroller ide-setting-tools">
      {!chosen && <Toolsets workspace={workspace} />}
      <Inspector session={workspace.store.session} mode={workspace.store.mode} inspector={workspace.store.inspector} />
    </div>
  );
}
