import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useCell } from "../state/cell";
import type { Store } from "../state/store";
import { closed } from "../words";
import { Icon } from "./icon";

/** What the runtime has to say of the workspace and its storage. */
export function StorageNotices({ store }: { store: Store }): JSX.Element {
  const notices = useCell(store.conversations.state)?.notices ?? [];
  const [dismissed, setDismissed] = useState<string[]>([]);
  const shown = notices.filter(({ message }) => !dismissed.includes(message));
  return (
    <div aria-live="polite">
      {shown.map(({ message }) => (
        <div key={message} class="lapsed storage-notice" role="note">
          <span>{closed(message)}</span>
          <button
            type="button"
            class="button quiet square"
            aria-label="Dismiss notice"
            onClick={() => setDismissed([...dismissed, message])}
          >
            <Icon name="close" />
          </button>
        </div>
      ))}
    </div>
  );
}
