import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { useChosen, useDraft, useRead } from "./hooks";
import { Field, Form, Page, type Props, Remove, Rows } from "./parts";
import { SourceRow } from "./source-row";

export function Plugins({ workspace }: Props): JSX.Element {
  const { jobs, settings } = workspace.ide;
  const [{ plugins = [] }, update] = useChosen(workspace);
  // The runtime lists its plugins in the order of their URLs.
  const [sources] = useRead(workspace, async (agent) =>
    (await agent.sources()).filter(({ kind }) => kind === "plugin"),
  );
  const current = sources?.length === plugins.length && !settings.waiting.value.includes(workspace);
  const draft = useDraft(workspace, "plugin", "");
  const add = (): Promise<void> =>
    update((now) => ({ plugins: [...new Set([...(now.plugins ?? []), draft.value.trim()])] }));
  const remove = (url: string): Promise<void> =>
    jobs.run(t("Saving…"), t("Nothing was saved"), () =>
      update((now) => ({ plugins: now.plugins?.filter((other) => other !== url) })),
    );
  return (
    <Page about={t("WASI modules that offer tools. Each runs in a sandbox.")}>
      <Rows label={t("Plugins")} empty={t("No plugins yet.")}>
        {plugins.map((url, at) => {
          const status = current ? sources[at] : undefined;
          return (
            <SourceRow key={url} name={status?.name ?? t("Plugin")} url={url} status={status}>
              <Remove label={t("Remove {name}", { name: url })} onClick={() => remove(url)} />
            </SourceRow>
          );
        })}
      </Rows>
      <Form {...draft} save={add}>
        <Field
          label={t("URL of a new plugin")}
          value={draft.value}
          placeholder="https://example.com/tools.wasm"
          onText={draft.set}
        />
      </Form>
    </Page>
  );
}
