import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../../i18n/language";
import { visible } from "../../i18n/words";
import { Icon } from "../../kit/icon";
import type { Offer, Suggestion } from "../suggestions";

/** The focus stays in the message box, which names the active option by its id. */
export function SuggestionList({ offer, pick }: { offer: Offer; pick(item: Suggestion): void }): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    list.current?.children[offer.active]?.scrollIntoView({ block: "nearest" });
  }, [offer]);
  return (
    <div
      ref={list}
      id="suggestions"
      class="suggestions"
      role="listbox"
      tabIndex={0}
      aria-label={t("Suggestions")}
      onMouseDown={(event) => event.preventDefault()}
    >
      {offer.items.map((item, index) => (
        // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the message box takes the keys
        <div
          key={item.text}
          id={`suggestion-${index}`}
          role="option"
          aria-selected={index === offer.active}
          onClick={() => pick(item)}
        >
          {item.kind === "file" && <Icon name="file" />}
          <span class="clipped">{visible(item.label)}</span>
          <span class="clipped small muted">{visible(item.detail.slice(0, 200))}</span>
          {item.kind === "skill" && <span class="tag">{t("Skill")}</span>}
        </div>
      ))}
    </div>
  );
}
