import type { TabkeelError } from "../../platform/failure";
import { t } from "../../ui/i18n/language";
import { onChange } from "../../ui/kit/on-change";
import type { Problem } from "../../ui/kit/problem";
import type { Workspace } from "../workspace";

/** Keeps a workspace's agent in step with the settings. `configure` hands them to its store. */
export function followSettings(workspace: Workspace, configure: () => void): void {
  const offs = [
    ...followOptions(workspace, configure),
    followDamage(workspace),
    followUngranted(workspace),
    followMistakes(workspace),
  ];
  const takeModelOfOtherTab = (): void => {
    workspace.ide.model.value = JSON.stringify(workspace.store.preferences.read().model);
  };
  addEventListener("storage", takeModelOfOtherTab, { signal: workspace.closed });
  workspace.closed.addEventListener("abort", () => {
    for (const off of offs) off();
  });
}

/** New options take a new agent, so they wait for the run and its sub-agents to end. The rules hold at once. */
function followOptions(workspace: Workspace, configure: () => void): (() => void)[] {
  const { store } = workspace;
  const { options, waiting } = workspace.ide.settings;
  const stopWaiting = (): void => {
    waiting.value = waiting.value.filter((other) => other !== workspace);
  };
  const applyIfIdle = (): void => {
    if (!waiting.value.includes(workspace) || workspace.working) return;
    stopWaiting();
    void store.startup.reconfigure();
  };
  // A run's end can start the next at once, as when steering crossed it.
  const soon = (): void => void setTimeout(applyIfIdle);
  return [
    onChange(options, () => {
      configure();
      if (!waiting.value.includes(workspace)) waiting.value = [...waiting.value, workspace];
      // If the runtime refuses what another tab stored, nothing is allowed until the next agent says why.
      const policy = workspace.working ? store.session.current.value?.policy : undefined;
      void policy?.set(options.value.policy ?? []).catch(() => policy.set([{ action: "deny" }]));
      applyIfIdle();
    }),
    onChange(store.session.running, soon),
    onChange(store.progress.subagents, soon),
    stopWaiting,
  ];
}

/** Only the extension can grant a site, and the user may not know where. */
function followUngranted({ ide: { settings, jobs } }: Workspace): () => void {
  let hint: Problem | undefined;
  return onChange(settings.ungranted, () => {
    if (jobs.problem.value === hint) jobs.problem.value = undefined;
    if (!settings.ungranted.value) return;
    hint = {
      title: t("The extension has no access to {origin}", settings.ungranted.value),
      message: t("Add it under Sites in the Tabkeel extension's side panel first. Allowing it here is not enough."),
    };
    jobs.problem.value = hint;
  });
}

/** A stored rule that cannot match still opens, but its author believes that it guards something. */
function followMistakes(workspace: Workspace): () => void {
  const { settings, jobs } = workspace.ide;
  let told = false;
  return onChange(workspace.store.session.current, async () => {
    const agent = workspace.store.session.current.value;
    const { policy } = settings.chosen.value;
    if (told || !agent || !policy?.length) return;
    told = true;
    const refusal: TabkeelError | undefined = await agent.checkOptions({ policy }).catch((error) => error);
    const at = /^policy\[(\d+)\]/.exec(refusal?.message ?? "")?.[1];
    if (!at) return;
    const open = (): void => {
      jobs.problem.value = undefined;
      settings.section.value = "policy";
      workspace.ide.workspaces.front.value?.show("settings");
    };
    jobs.problem.value = {
      title: t("Rule {number} does not do what it says", { number: Number(at) + 1 }),
      message: t("The settings say how to correct it."),
      actions: [{ label: t("Open settings"), run: open }],
    };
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
  return settings.damage.subscribe(tell);
}
