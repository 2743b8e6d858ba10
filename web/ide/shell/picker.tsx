import "./picker.css";
import fuzzysort from "fuzzysort";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import { Icon } from "../../ui/kit/icon";
import type { Ide } from "../ide";
import { spelled } from "./keys";

const SHOWN = 60;

export interface Item<T> {
  label: string;
  /** Drawn after the label, and searched as `detail/label`, so that a file's folder fits here. */
  detail?: string;
  keys?: string;
  value: T;
}

export interface Choice<T> {
  label: string;
  placeholder: string;
  /** In the order in which they are shown before anything is typed. */
  items: Item<T>[];
}

/** Marks the letters that matched. `text` starts at `offset` in what was searched. */
function marked(text: string, indexes: readonly number[], offset: number): ComponentChildren {
  if (indexes.length === 0) return visible(text);
  let at = offset;
  return [...text].map((letter) => {
    const index = at;
    at += letter.length;
    return indexes.includes(index) ? <b key={index}>{visible(letter)}</b> : visible(letter);
  });
}

function useMatches<T>(items: Item<T>[], query: string): { item: Item<T>; indexes: readonly number[] }[] {
  const index = useMemo(
    () => fuzzysort.snapshot(items, { key: ({ label, detail }) => (detail ? `${detail}/${label}` : label) }),
    [items],
  );
  return useMemo(() => {
    if (!query) return items.slice(0, SHOWN).map((item) => ({ item, indexes: [] }));
    const found = fuzzysort.go(query, index, { limit: SHOWN, threshold: 0 });
    return found.map(({ obj, indexes }) => ({ item: obj, indexes }));
  }, [index, query]);
}

function Picker<T>({ label, placeholder, items, done }: Choice<T> & { done(value: T): void }): JSX.Element {
  const [query, setQuery] = useState("");
  const [at, setAt] = useState(0);
  const matches = useMatches(items, query.trim());
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void list.current?.children[at]?.scrollIntoView({ block: "nearest" }), [at, matches]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    if (matches.length === 0) return;
    if (step === 0) done(matches[at].item.value);
    else setAt((at + step + matches.length) % matches.length);
  };
  return (
    <div class="ide-picker">
      <div class="ide-picker-field">
        <Icon name="search" />
        <input
          type="text"
          role="combobox"
          aria-label={label}
          aria-expanded={matches.length > 0}
          aria-controls="ide-picks"
          aria-activedescendant={matches[at] && `ide-pick-${at}`}
          autocomplete="off"
          spellcheck={false}
          placeholder={placeholder}
          onKeyDown={onKeyDown}
          onInput={(event) => {
            setQuery(event.currentTarget.value);
            setAt(0);
          }}
        />
      </div>
      <div id="ide-picks" role="listbox" aria-label={label} ref={list} hidden={matches.length === 0} tabIndex={-1}>
        {matches.map(({ item, indexes }, row) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the field keeps the focus and hears the keys
          <div
            key={row}
            id={`ide-pick-${row}`}
            role="option"
            tabIndex={-1}
            aria-selected={row === at}
            onClick={() => done(item.value)}
          >
            <span class="clipped">{marked(item.label, indexes, item.detail ? item.detail.length + 1 : 0)}</span>
            <span class="clipped muted small">{marked(item.detail ?? "", indexes, 0)}</span>
            {item.keys && <kbd class="ide-keys">{spelled(item.keys)}</kbd>}
          </div>
        ))}
      </div>
      <p role="status">{matches.length === 0 && t("Nothing matches")}</p>
    </div>
  );
}

/** Lets the user choose from a list by typing a few letters. It gives undefined if they dismiss it. */
export function pick<T>(ide: Ide, choice: Choice<T>): Promise<T | undefined> {
  return ide.dialogs.show<T>(choice.label, (done) => <Picker {...choice} done={done} />);
}
