import type { JSX } from "preact";
import { useCell } from "../state/cell";
import type { Store } from "../state/store";
import { Empty } from "./empty";
import { useWorkspaceName } from "./folder";
import { Icon } from "./icon";

export function Welcome({ store }: { store: Store }): JSX.Element {
  const model = useCell(store.model.current);
  const workspace = useWorkspaceName(store);
  return (
    <Empty icon="keel" title={workspace ? `What shall we do in ${workspace}?` : "What shall we work on?"}>
      <p>The agent searches, reads and edits. Your files change only when you accept its work.</p>
      <div class="empty-actions">
        {!model && (
          <button type="button" class="button primary" onClick={() => store.show("settings")}>
            <Icon name="sliders" />
            Choose a model
          </button>
        )}
        {!workspace && (
          <button type="button" class="button" onClick={() => store.folders.pick()}>
            <Icon name="folder" />
            Choose a folder
          </button>
        )}
      </div>
      {!workspace && (
        <p class="small">
          Or drop a folder here.
          <br />
          Without one, files stay in this browser.
        </p>
      )}
    </Empty>
  );
}
