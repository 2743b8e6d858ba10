import "./shell.css";
import type { JSX } from "preact";
import { useCell } from "../../panel/state/cell";
import { Icon } from "../../panel/views/icon";
import { Notice } from "../../panel/views/notice";
import { ChatPane } from "../chat/pane";
import type { Ide } from "../ide";
import type { Workspace } from "../workspace";
import { OpenDialog } from "./dialog";
import type { View } from "./view";
import { views } from "./views";

function Bench({ workspace }: { workspace: Workspace }): JSX.Element {
  const id = useCell(workspace.view);
  const { side: Side, main: Main } = views.find((view) => view.id === id) as View;
  return (
    <div class="ide-bench">
      <nav class="ide-rail">
        {views.map(({ id, label, icon }) => (
          <button key={id} type="button" aria-label={label()} onClick={() => workspace.show(id, "side")}>
            <Icon name={icon} />
          </button>
        ))}
      </nav>
      <aside class="ide-side">
        <Side workspace={workspace} />
      </aside>
      <main class="ide-main">
        <Main workspace={workspace} />
      </main>
      <aside class="ide-chat">
        <ChatPane workspace={workspace} />
      </aside>
    </div>
  );
}

export function Shell({ ide }: { ide: Ide }): JSX.Element {
  const front = useCell(ide.workspaces.front);
  const problem = useCell(ide.jobs.problem);
  const drop = async (event: DragEvent): Promise<void> => {
    event.preventDefault();
    const item = event.dataTransfer?.items[0] as unknown as { getAsFileSystemHandle(): FileSystemDirectoryHandle };
    await ide.workspaces.add(await item.getAsFileSystemHandle());
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a drop target
    <div class="ide" onDragOver={(event) => event.preventDefault()} onDrop={drop}>
      {problem && <Notice problem={problem} />}
      {front && <Bench key={front} workspace={front} />}
      <OpenDialog ide={ide} />
    </div>
  );
}
