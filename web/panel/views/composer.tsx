import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { useCell } from "../state/cell";
import type { Store } from "../state/store";
import { count } from "../words";
import { Icon } from "./icon";
import { Meter } from "./meter";
import { ModeSwitch } from "./mode-switch";

/** Safari ends a composition before the keydown that confirms it, and marks that key with this code. */
const IME_KEY = 229;

function PendingChanges({ store }: { store: Store }): JSX.Element | null {
  const { length } = useCell(store.review.changes);
  if (length === 0) return null;
  return (
    <button type="button" class="pending" onClick={() => store.show("changes")}>
      <Icon name="diff" />
      Review {count(length, "change")}
      <Icon name="chevron" />
    </button>
  );
}

function Attachments({ store }: { store: Store }): JSX.Element | null {
  const attachments = useCell(store.chat.attachments);
  if (attachments.length === 0) return null;
  return (
    <ul class="attachments" aria-label="Attachments">
      {attachments.map(({ file, path }) => (
        <li key={file} title={path}>
          <Icon name={path ? "clip" : "spinner"} />
          <span class="clipped">{file.name}</span>
          <button
            type="button"
            class="button quiet square"
            aria-label={`Remove ${file.name}`}
            onClick={() => store.chat.detach(file)}
          >
            <Icon name="close" />
          </button>
        </li>
      ))}
    </ul>
  );
}

export function Composer({ store }: { store: Store }): JSX.Element {
  const { chat } = store;
  const draft = useCell(chat.draft);
  const running = useCell(chat.running);
  const model = useCell(store.model.current);
  const picker = useRef<HTMLInputElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing || event.keyCode === IME_KEY) return;
    if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      void chat.send();
    } else if (event.key === "Escape" && running) {
      event.preventDefault();
      chat.stop();
    }
  };
  const onPaste = (event: ClipboardEvent): void => {
    // Office programs put a picture of the copied text beside the text itself.
    const data = event.clipboardData;
    if (!data?.files.length || (data.types.includes("text/html") && data.getData("text/plain"))) return;
    event.preventDefault();
    chat.attach([...data.files]);
  };
  const onPicked = (event: Event): void => {
    const input = event.currentTarget as HTMLInputElement;
    chat.attach([...(input.files ?? [])]);
    input.value = "";
  };
  const send = (): void => {
    box.current?.focus();
    void chat.send();
  };

  return (
    <>
      <PendingChanges store={store} />
      <div class="composer">
        <Attachments store={store} />
        <textarea
          ref={box}
          aria-label="Message"
          placeholder={running ? "Steer the agent…" : "Ask a question or give a task…"}
          rows={2}
          value={draft}
          onInput={(event) => {
            chat.draft.value = event.currentTarget.value;
          }}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
        />
        <div class="composer-tools">
          <ModeSwitch store={store} />
          <input ref={picker} type="file" multiple hidden onChange={onPicked} />
          <button
            type="button"
            class="button quiet square"
            aria-label="Attach files"
            title="Attach files"
            onClick={() => picker.current?.click()}
          >
            <Icon name="clip" />
          </button>
          <span class="composer-model clipped small muted">{model?.id}</span>
          {running && (
            <button
              type="button"
              class="button square"
              aria-label="Stop"
              title="Stop (Esc)"
              onClick={() => chat.stop()}
            >
              <Icon name="stop" />
            </button>
          )}
          <button
            type="button"
            class="button primary square"
            aria-label="Send"
            title="Send (Enter)"
            disabled={!draft.trim()}
            onClick={send}
          >
            <Icon name="send" />
          </button>
        </div>
      </div>
      <Meter store={store} />
    </>
  );
}
