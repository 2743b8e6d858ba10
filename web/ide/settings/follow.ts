import { t } from "../../panel/language";
import type { Problem } from "../../panel/state/problem";
import type { Workspace } from "../workspace";

/** Keeps a workspace's agent in step with the settings. `configure` hands them to its store. */
export function followSettings(workspace: Workspace, configure: () => void): void {
  const offs = [...followOptions(workspace, configure), followDamage(workspace), followUngranted(workspace)];
  const takeModelOfOtherTab = (): void => {
    workspace.ide.model.value = JSON.stringify(workspace.store.preferences.read().model);
  };
  addEventListener("storage", takeModelOfOtherTab, { signal: workspace.closed });
  workspace.closed.addEventListener("abort", () => {
    for (const off of offs) off();
  });
}

/** New options take a new agent, so they wait for the run and its sub-agents to end. */
function followOptions(workspace: Workspace, configure: () => void): (() => void)[] {
  const { store } = workspace;
  const { options, waiting } = workspace.ide.settings;
  const stopWaiting = (): void => {
    waiting.value = waiting.value.filter((other) => other !== workspace);
  };
  const applyIfIdle = (): void => {
    if (!waiting.value.includes(workspace) || workspace.working) return;
    stopWaiting();
    void store.reconfigure();
  };
  // A run's end can start the next at once, as when steering crossed it.
  const soon = (): void => void setTimeout(applyIfIdle);
  return [
    options.subscribe(() => {
      configure();
      if (!waiting.value.includes(workspace)) waiting.value = [...waiting.value, workspace];
      applyIfIdle();
    }),
    store.chat.running.subscribe(soon),
    store.progress.subagents.subscribe(soon),
    stopWaiting,
  ];
}

/** Only the extension can grant a site, and the user may not know where. */
function followUngranted({ ide: { settings, jobs } }: Workspace): () => void {
  let hint: Problem | undefined;
  return settings.ungranted.subscribe(() => {
    if (jobs.problem.value === hint) jobs.problem.value = undefined;
    if (!settings.ungranted.value) return;
    hint = {
      title: t("The extension has no access to {origin}", settings.ungranted.value),
      message: t("Add it under Sites in the Tabkeel extension's side panel first. Allowing it here is not enough."),
    };
    jobs.problem.value = hint;
  });
}

function followDamage(workspace: Workspace): () => void {
  const { settings, jobs } = workspace.ide;
  const tell = (): void => {
    if (!settings.damage.value) return;
    const open = (): void => {
      jobs.problem.value = undefined;
      workspace.ide.workspaces.front.value?.show("settings");
    };
    jobs.problem.value = {
      title: t("Your settings cannot be read"),
      message: t("Until they are reset, the agent may use no tool."),
      actions: [{ label: t("Open settings"), run: open }],
    };
  };
  tell();
  return settings.damage.subscribe(tell);
}
