import "./shell.css";
import "./bars.css";
import "./narrow.css";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Notice } from "../../ui/kit/notice";
import { ignoreHeldKey } from "../../ui/kit/trusted";
import type { Ide } from "../ide";
import { Moved } from "../start/moved";
import { receive } from "../start/sources";
import { Start } from "../start/start";
import type { Workspace } from "../workspace";
import { Bench } from "./bench";
import { Boundary } from "./boundary";
import { OpenDialog } from "./dialog";
import { obey } from "./palette";
import { StatusBar } from "./status-bar";
import { TopBar } from "./top-bar";

function Toast({ ide }: { ide: Ide }): JSX.Element | null {
  const problem = ide.jobs.problem.value;
  const dismiss = (): void => {
    ide.jobs.problem.value = undefined;
  };
  if (!problem) return null;
  return (
    <div class="ide-toast">
      <Notice problem={problem} onDismiss={dismiss} />
    </div>
  );
}

function Front({ workspace }: { workspace: Workspace }): JSX.Element {
  return workspace.missing.value ? <Moved workspace={workspace} /> : <Bench workspace={workspace} />;
}

export function Shell({ ide }: { ide: Ide }): JSX.Element | null {
  const front = ide.workspaces.front.value;
  const restored = ide.workspaces.restored.value;
  useLayoutEffect(() => addEventListener("keydown", (event) => obey(ide, event)), [ide]);
  // A pane that has its own use for a drop takes it first. Left alone, the browser would leave the page for the file.
  const take = (event: DragEvent): void => {
    if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") void receive(ide, event.dataTransfer);
  };
  if (!restored) return null;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the start page's buttons do the same by keyboard
    <div class="ide" onDragOver={take} onDrop={take} onKeyDown={ignoreHeldKey}>
      <TopBar ide={ide} />
      <Boundary key={front}>{front ? <Front workspace={front} /> : <Start ide={ide} />}</Boundary>
      <StatusBar ide={ide} />
      <Toast ide={ide} />
      <OpenDialog ide={ide} />
    </div>
  );
}
