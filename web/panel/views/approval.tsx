import type { JSX } from "preact";
import { useCell } from "../state/cell";
import type { Store } from "../state/store";
import { trusted } from "../trusted";
import { visible } from "../words";
import { Facts } from "./facts";
import { Fields } from "./fields";
import { Icon } from "./icon";
import { Plan } from "./plan";

export const EFFECTS: Record<string, string> = {
  read: "Reads, and changes nothing",
  write: "Stages a change for your review",
  net: "Sends a request over the network",
  act: "May do something that cannot be undone",
};

/** The oldest open question. It sits outside the conversation, where no model text can appear, and takes no focus. */
export function Approval({ store }: { store: Store }): JSX.Element {
  const waiting = useCell(store.approvals.waiting);
  const children = useCell(store.progress.subagents);
  const question = waiting[0];
  if (!question) return <div class="announcer" aria-live="assertive" />;
  const { tool, origin, reason, path, effect, args, agent, trustable } = question.request;
  const { plan } = Object(args) as { plan?: unknown };
  if (tool === "propose_plan" && !origin && !agent && typeof plan === "string") {
    return (
      <div class="announcer" aria-live="assertive">
        <Plan key={question.id} plan={plan} answer={question.answer} />
      </div>
    );
  }
  const asker = agent && (children.find(({ id }) => id === agent)?.task.slice(0, 120) ?? agent);
  // Where no rule of the host's asks, the reason is the effect in other words.
  const usual = ["review cannot take back what it does", `it sends a request to ${origin}`].includes(reason);
  const facts = {
    "Sub-agent": asker,
    Origin: origin,
    Path: path,
    Element: question.request.target,
    Effect: EFFECTS[effect],
    Reason: usual ? "" : reason,
  };
  return (
    <div class="announcer" aria-live="assertive">
      <section key={question.id} class="approval" aria-label="Approval">
        <div class="approval-title">
          <Icon name="shield" />
          <strong>
            Allow <code>{visible(tool)}</code>?
          </strong>
          {waiting.length > 1 && <span class="small muted">{waiting.length - 1} more waiting</span>}
        </div>
        <Facts facts={facts} />
        <Fields label="Arguments" value={args} />
        <div class="actions">
          {trustable && (
            <button
              type="button"
              class="button always"
              title="With any arguments, until the tool changes or the grant expires. Revoke it under Tools"
              onClick={trusted(() => question.answer("always"))}
            >
              Always allow
            </button>
          )}
          <button type="button" class="button" onClick={trusted(() => question.answer(false))}>
            Deny
          </button>
          <button type="button" class="button primary" onClick={trusted(() => question.answer(true))}>
            Allow
          </button>
        </div>
      </section>
    </div>
  );
}
