import type { JSX } from "preact";
import { t } from "./i18n/language";
import { Icon } from "./kit/icon";
import type { Parts } from "./store";
import type { Tab } from "./tabs";

export function TabBar({ tabs, front }: Parts<"front"> & { tabs: Tab[] }): JSX.Element {
  const view = front.view.value;
  const move = (event: KeyboardEvent): void => {
    const at = tabs.findIndex(({ id }) => id === view);
    const to = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
    const next = to === undefined ? undefined : tabs.at(to % tabs.length);
    if (!next) return;
    event.preventDefault();
    front.show(next.id);
    (event.currentTarget as HTMLElement).querySelector<HTMLElement>(`#tab-${next.id}`)?.focus();
  };
  return (
    <div class="tab-bar" role="tablist" aria-label={t("Views")} onKeyDown={move}>
      {tabs.map(({ id, label, icon, badge }) => (
        <button
          key={id}
          id={`tab-${id}`}
          type="button"
          role="tab"
          aria-selected={id === view}
          aria-controls="view"
          aria-label={icon && label()}
          title={icon && label()}
          tabIndex={id === view ? 0 : -1}
          onClick={() => front.show(id)}
        >
          {icon ? <Icon name={icon} /> : label()}
          {badge}
        </button>
      ))}
    </div>
  );
}
