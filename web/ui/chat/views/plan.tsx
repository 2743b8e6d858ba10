import type { JSX } from "preact";
import { t } from "../../i18n/language";
import { visible } from "../../i18n/words";
import { Icon } from "../../kit/icon";
import { trusted } from "../../kit/trusted";
import { Markdown } from "./markdown";

export function Plan({ plan, answer }: { plan: string; answer(approved: boolean): void }): JSX.Element {
  return (
    <section class="approval asking" aria-label={t("Proposed plan")}>
      <div class="approval-title">
        <Icon name="todo" />
        <strong>{t("Go ahead with this plan?")}</strong>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <div class="plan" tabIndex={0}>
        <Markdown text={visible(plan.replaceAll("\r\n", "\n"))} streaming={false} />
      </div>
      <p class="small muted">{t("Approving switches to Act. Edits still wait for your review.")}</p>
      <div class="actions">
        <button type="button" class="button" onClick={trusted(() => answer(false))}>
          {t("Keep planning")}
        </button>
        <button type="button" class="button primary" onClick={trusted(() => answer(true))}>
          {t("Approve")}
        </button>
      </div>
    </section>
  );
}
