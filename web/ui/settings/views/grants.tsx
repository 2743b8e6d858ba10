import type { JSX } from "preact";
import { sourceName } from "../../chat/views/site-question";
import { t } from "../../i18n/language";
import { moment, visible } from "../../i18n/words";
import { Fold } from "../../kit/fold";
import { Icon } from "../../kit/icon";
import type { Parts } from "../../store";

export function GrantList({ inspector }: Parts<"inspector">): JSX.Element {
  const grants = inspector.grants.value;
  const pairs = inspector.pairs.value;
  return (
    <ul class="grants" aria-label={t("Always allowed")}>
      {grants.map((grant) => (
        <li key={`${grant.origin} ${grant.tool}`}>
          <div>
            <code>{visible(grant.tool)}</code>
            <p class="small muted">
              {visible(grant.origin)} · {t("until {time}", { time: moment(grant.expires) })}
            </p>
          </div>
          <button
            type="button"
            class="button"
            aria-label={t("Revoke {tool}", { tool: visible(grant.tool) })}
            onClick={({ detail }) => detail <= 1 && inspector.revoke(grant)}
          >
            {t("Revoke")}
          </button>
        </li>
      ))}
      {pairs.map((pair) => {
        const ends = { from: visible(sourceName(pair.from)), to: visible(pair.to) || t("the search service") };
        return (
          <li key={`${pair.from} to ${pair.to}`}>
            <div>
              {t("Sending from {from} to {to}", ends)}
              <p class="small muted">{t("until {time}", { time: moment(pair.expires) })}</p>
            </div>
            <button
              type="button"
              class="button"
              aria-label={t("Revoke sending from {from} to {to}", ends)}
              onClick={({ detail }) => detail <= 1 && inspector.unpair(pair)}
            >
              {t("Revoke")}
            </button>
          </li>
        );
      })}
    </ul>
  );
}

/** The tools and the pairs of sites that need no question, because the user said "Always allow". */
export function Grants({ inspector }: Parts<"inspector">): JSX.Element | null {
  const count = inspector.grants.value.length + inspector.pairs.value.length;
  if (count === 0) return null;
  const summary = (
    <>
      <Icon name="shield" />
      <span class="tool-name">{t("Always allowed")}</span>
      <span class="tag">{count}</span>
    </>
  );
  return (
    <Fold class="tool-card" summary={summary}>
      <GrantList inspector={inspector} />
    </Fold>
  );
}
