import type { JSX } from "preact";
import { useCell } from "../state/cell";
import type { Store } from "../state/store";
import { moment, visible } from "../words";
import { Fold } from "./fold";
import { Icon } from "./icon";

/** The tools that run without asking, because the user said "Always allow". */
export function Grants({ store }: { store: Store }): JSX.Element | null {
  const grants = useCell(store.inspector.grants);
  if (grants.length === 0) return null;
  const summary = (
    <>
      <Icon name="shield" />
      <span class="tool-name">Always allowed</span>
      <span class="tag">{grants.length}</span>
    </>
  );
  return (
    <Fold class="tool-card" summary={summary}>
      <ul class="grants" aria-label="Always allowed">
        {grants.map((grant) => (
          <li key={`${grant.origin} ${grant.tool}`}>
            <div>
              <code>{visible(grant.tool)}</code>
              <p class="small muted">
                {visible(grant.origin)} · until {moment(grant.expires)}
              </p>
            </div>
            <button
              type="button"
              class="button"
              aria-label={`Revoke ${visible(grant.tool)}`}
              onClick={({ detail }) => detail <= 1 && store.inspector.revoke(grant)}
            >
              Revoke
            </button>
          </li>
        ))}
      </ul>
    </Fold>
  );
}
