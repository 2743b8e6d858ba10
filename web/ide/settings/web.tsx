import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { useChosen, useDraft } from "./hooks";
import { Field, Form, Page, type Props, Row, Rows } from "./parts";

function Pairing({ workspace }: Props): JSX.Element {
  const paired = workspace.ide.settings.paired.value;
  const { origin } = location;
  const state = paired
    ? t("Pages are fetched with your logins, from the sites that you grant in the extension's side panel.")
    : t(
        "To read any site that you grant, with your logins: open the Tabkeel extension's side panel, go to Sites, and pair {origin}.",
        { origin },
      );
  return (
    <div role="status">
      <Rows label={t("Extension")}>
        {[
          <Row
            key="state"
            name={paired ? t("Paired with the extension") : t("Not paired with the extension")}
            about={workspace.ide.settings.pairingObstacle.value ?? state}
          />,
        ]}
      </Rows>
    </div>
  );
}

export function Web({ workspace }: Props): JSX.Element {
  const [{ toolsets = [], web }, update] = useChosen(workspace);
  const draft = useDraft(workspace, "web", { on: toolsets.includes("web"), searxng: web?.searxng ?? "" });
  const { on, searxng } = draft.value;
  const save = (): Promise<void> =>
    update(({ toolsets = [] }) => ({
      toolsets: [...toolsets.filter((name) => name !== "web"), ...(on ? ["web"] : [])],
      web: searxng.trim() ? { searxng: searxng.trim() } : undefined,
    }));
  return (
    <Page
      about={t(
        "The agent can fetch pages and search. By itself, this page can read only sites that allow it through CORS. Once a conversation has read your files or another site, it asks before it sends anything but a link that you or a page gave.",
      )}
    >
      <Form {...draft} save={save}>
        <label class="ide-setting-check alone">
          <input type="checkbox" checked={on} onInput={() => draft.set({ searxng, on: !on })} />
          {t("Let the agent use the web")}
        </label>
        <Field
          label={t("SearXNG address")}
          placeholder="http://localhost:8888"
          about={t("An instance that answers in JSON. Without one, a paired extension searches with its results page.")}
          value={searxng}
          onText={(searxng) => draft.set({ on, searxng })}
        />
      </Form>
      <Pairing workspace={workspace} />
    </Page>
  );
}
