import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { failure } from "../../ui/kit/problem";
import { confirm } from "../shell/confirm";
import type { Workspace } from "../workspace";
import { type Draft, useChosen, useDraft, useRead } from "./hooks";
import { Add, Field, Form, Page, type Props, Remove, Rows } from "./parts";
import type { Servers } from "./secrets";
import { SourceRow } from "./source-row";

type Server = Servers[number];

/** A server in the form. A saved value never comes back into it. */
interface Typed {
  was?: Server;
  name: string;
  url: string;
  headers: { name: string; value: string }[];
}

function typedFrom(was: Server): Typed {
  return { ...was, was, headers: Object.keys(was.headers ?? {}).map((name) => ({ name, value: "" })) };
}

async function saveServer(workspace: Workspace, { was, ...typed }: Typed): Promise<void> {
  const { settings } = workspace.ide;
  const [name, url] = [typed.name.trim(), typed.url.trim()];
  const [saved] = await settings.secrets.open(was?.url === url ? [was] : []);
  const headers = new Map<string, string>();
  for (const header of typed.headers) {
    const key = header.name.trim();
    const value = header.value.trim() || saved?.headers?.[key];
    if (!value) throw failure(t("The header {name} has no value.", { name: key }), t("Type it, or remove the header."));
    headers.set(key, value);
  }
  const server = { name, url, headers: Object.fromEntries(headers) };
  const agent = await workspace.agent();
  await agent.checkOptions({ mcp: [server] });
  const sealed = await settings.secrets.seal([server]);
  try {
    await settings.update(agent, ({ mcp = [] }) => {
      const at = mcp.findIndex((other) => other.name === was?.name);
      return { mcp: mcp.toSpliced(at < 0 ? mcp.length : at, 1, ...sealed) };
    });
  } catch (error) {
    await settings.secrets.forget(sealed);
    throw error;
  }
  await settings.secrets.forget(was && [was]);
}

function ServerForm({
  workspace,
  draft,
  typed,
}: Props & { draft: Draft<Typed | undefined>; typed: Typed }): JSX.Element {
  const { was, name, url, headers } = typed;
  const edit = (change: Partial<Typed>): void => draft.set({ ...typed, ...change });
  const addHeader = (): void =>
    edit({ headers: [...headers, { name: headers.length ? "" : "Authorization", value: "" }] });
  return (
    <Form
      {...draft}
      closes
      save={() => saveServer(workspace, typed)}
      extra={<Add label={t("Add header")} onClick={addHeader} />}
    >
      <legend>{was ? t("Edit server") : t("New server")}</legend>
      <Field label={t("Name")} required value={name} onText={(name) => edit({ name })} />
      <Field
        label={t("URL")}
        required
        value={url}
        placeholder="https://example.com/mcp"
        about={t("Put tokens in a header: header values are stored encrypted, and the URL is not.")}
        onText={(url) => edit({ url })}
      />
      {headers.map((header, at) => (
        <div key={at} class="ide-setting-line">
          <Field
            label={t("Header")}
            required
            value={header.name}
            onText={(name) => edit({ headers: headers.with(at, { ...header, name }) })}
          />
          <Field
            label={t("Value")}
            type="password"
            value={header.value}
            placeholder={was?.url === url.trim() && was.headers?.[header.name] ? t("Saved. Type to replace it") : ""}
            onText={(value) => edit({ headers: headers.with(at, { ...header, value }) })}
          />
          <Remove label={t("Remove {name}", header)} onClick={() => edit({ headers: headers.toSpliced(at, 1) })} />
        </div>
      ))}
    </Form>
  );
}

export function McpServers({ workspace }: Props): JSX.Element {
  const { ide } = workspace;
  const [{ mcp = [] }, update] = useChosen(workspace);
  const [sources] = useRead(workspace, (agent) => agent.sources());
  const draft = useDraft<Typed | undefined>(workspace, "mcp", undefined);
  const remove = async (server: Server): Promise<void> => {
    const { name } = server;
    if (!(await confirm(ide, t("Remove {name}?", { name }), t("Its saved headers are deleted too."), t("Remove"))))
      return;
    await ide.jobs.run(t("Saving…"), t("Nothing was saved"), async () => {
      await update((now) => ({ mcp: now.mcp?.filter((other) => other.name !== name) }));
      await ide.settings.secrets.forget([server]);
    });
  };
  return (
    <Page about={t("Servers whose tools the agent may use, over HTTP. A server must allow this site's origin (CORS).")}>
      <Rows label={t("MCP servers")} empty={t("No servers yet.")}>
        {mcp.map((server) => (
          <SourceRow
            key={server.name}
            name={server.name}
            url={server.url}
            status={sources?.find(({ kind, name }) => kind === "mcp" && name === server.name)}
          >
            <button type="button" class="button" onClick={() => draft.set(typedFrom(server))}>
              {t("Edit")}
            </button>
            <Remove label={t("Remove {name}", { name: server.name })} onClick={() => remove(server)} />
          </SourceRow>
        ))}
      </Rows>
      {draft.value ? (
        <ServerForm workspace={workspace} draft={draft} typed={draft.value} />
      ) : (
        <Add label={t("Add server")} onClick={() => draft.set({ name: "", url: "", headers: [] })} />
      )}
    </Page>
  );
}
