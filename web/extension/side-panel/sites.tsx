import type { JSX } from "preact";
import { useEffect, useReducer, useState } from "preact/hooks";
import { t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import { trusted } from "../../ui/kit/trusted";
import { GrantList } from "../../ui/settings/views/grants";
import type { Parts } from "../../ui/store";
import * as sites from "../browser/sites";
import { PairedPages } from "../pairing/view";
import { grantSite } from "./granting";

interface Site {
  origin: string;
  isPrivate: boolean;
}

function useSites({ problems, session }: Parts<"problems" | "session">): Site[] | undefined {
  const [list, setList] = useState<Site[]>();
  useEffect(() => {
    const read = async (): Promise<void> => {
      const agent = await session.agent();
      const origins = await sites.list();
      setList(await Promise.all(origins.map(async (origin) => ({ origin, isPrivate: await agent.isPrivate(origin) }))));
    };
    const refresh = (): void =>
      void read().catch((error: unknown) => {
        problems.report(t("The sites could not be listed"), error);
      });
    refresh();
    return sites.onChange(refresh);
  }, [session]);
  return list;
}

function AllowedSites({ problems, session }: Parts<"problems" | "session">): JSX.Element {
  const list = useSites({ problems, session });
  const [typed, setTyped] = useState("");
  const add = async (): Promise<void> => {
    const address = typed.trim();
    if (await grantSite(problems, address.includes("://") ? address : `https://${address}`)) setTyped("");
  };
  return (
    <section>
      <h2>{t("Allowed sites")}</h2>
      <p class="small muted">
        {list?.length === 0
          ? t("None yet. The agent asks when it needs one.")
          : t("The agent can read these with your logins.")}
      </p>
      <ul class="grants" aria-label={t("Allowed sites")}>
        {list?.map(({ origin, isPrivate }) => (
          <li key={origin}>
            <div>
              <code>{visible(origin)}</code>
              {isPrivate && <p class="small sites-private">{t("Private: on this computer or its network")}</p>}
            </div>
            <button
              type="button"
              class="button"
              aria-label={t("Revoke {origin}", { origin })}
              onClick={trusted(() => problems.attempt(t("The site is still allowed"), () => sites.revoke(origin)))}
            >
              {t("Revoke")}
            </button>
          </li>
        ))}
      </ul>
      <form class="form">
        <label for="new-site">{t("Add a site")}</label>
        <div class="form-row">
          <input
            id="new-site"
            placeholder="example.org"
            spellcheck={false}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <button type="submit" class="button" disabled={!typed.trim()} onClick={trusted(add)}>
            {t("Add")}
          </button>
        </div>
      </form>
    </section>
  );
}

function AlwaysAllowed({ session, inspector }: Parts<"session" | "inspector">): JSX.Element {
  const agent = session.current.value;
  const count = inspector.grants.value.length + inspector.pairs.value.length;
  // Revoking a site ends what was allowed for it.
  const [changes, changed] = useReducer<number, void>((count) => count + 1, 0);
  useEffect(() => sites.onChange(() => changed()), []);
  useEffect(() => agent && inspector.watch(agent), [agent, changes]);
  return (
    <section>
      <h2>{t("Always allowed")}</h2>
      <p class="small muted">
        {count === 0
          ? t("Nothing yet. The agent asks before it uses a site's tool, or sends to one site after reading another.")
          : t("The agent uses these tools, and sends between these sites, without asking.")}
      </p>
      {count > 0 && <GrantList inspector={inspector} />}
    </section>
  );
}

function SearchAddress({ problems }: Parts<"problems">): JSX.Element {
  const [saved, setSaved] = useState("");
  const [typed, setTyped] = useState<string>();
  useEffect(() => void sites.searchTemplate().then(setSaved), []);
  const save = (): Promise<boolean> =>
    problems.attempt(t("The search address was not saved"), async () => {
      await sites.setSearchTemplate(typed ?? saved);
      setSaved(await sites.searchTemplate());
      setTyped(undefined);
    });
  return (
    <section>
      <h2>{t("Web search")}</h2>
      <form class="form">
        <label for="search-address">{t("Search address")}</label>
        <div class="form-row">
          <input
            id="search-address"
            placeholder="https://example.org/search?q={query}"
            spellcheck={false}
            value={typed ?? saved}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <button type="submit" class="button" disabled={(typed ?? saved) === saved} onClick={trusted(save)}>
            {t("Save")}
          </button>
        </div>
        <p>{t("A page of results, with {query} in place of the words. Without one, the agent cannot search.")}</p>
      </form>
    </section>
  );
}

export function Sites({ problems, session, inspector }: Parts<"problems" | "session" | "inspector">): JSX.Element {
  return (
    <div class="scroller">
      <div class="settings sites">
        <AllowedSites problems={problems} session={session} />
        <AlwaysAllowed session={session} inspector={inspector} />
        <SearchAddress problems={problems} />
        <PairedPages problems={problems} />
      </div>
    </div>
  );
}
