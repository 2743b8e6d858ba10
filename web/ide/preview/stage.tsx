import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import { Empty } from "../../ui/kit/empty";
import { Icon, type IconName } from "../../ui/kit/icon";
import type { Workspace } from "../workspace";
import { Lines } from "./lines";
import type { Previewing, Run, Stage } from "./previewing";

function Frame({ workspace: { preview, ide }, run }: { workspace: Workspace; run: Run }): JSX.Element {
  const width = preview.width.value;
  return (
    <div class="ide-preview-stage">
      <iframe
        title={t("Preview")}
        src={new URL("preview.html", ide.base).href}
        style={{ width: width ? `${width}px` : "100%" }}
        data-tabkeel-private
        onLoad={(event) => preview.runIn(event.currentTarget, run)}
      />
    </div>
  );
}

function Toolbar({ preview }: { preview: Previewing }): JSX.Element {
  const path = preview.path.value;
  const width = preview.width.value;
  const reloadOnChange = preview.reloadOnChange.value;
  const idle = preview.stage.value.state === "stopped";
  return (
    <div class="ide-bar ide-preview-bar">
      <h2 class="clipped">{path ? visible(path) : t("Preview")}</h2>
      <label class="small muted">
        <input
          type="checkbox"
          checked={reloadOnChange}
          onChange={(event) => preview.setReloadOnChange(event.currentTarget.checked)}
        />
        {t("Reload on change")}
      </label>
      <select
        aria-label={t("Width")}
        value={width}
        onChange={(event) => {
          preview.width.value = Number(event.currentTarget.value);
        }}
      >
        <option value={0}>{t("Full width")}</option>
        <option value={375}>{t("Phone")}</option>
        <option value={768}>{t("Tablet")}</option>
        <option value={1280}>{t("Desktop")}</option>
      </select>
      <button type="button" class="button quiet" disabled={!path} onClick={() => preview.start()}>
        {idle ? t("Start") : t("Reload")}
      </button>
      <button
        type="button"
        class="button quiet square"
        aria-label={t("Stop the preview")}
        title={t("Stop the preview")}
        disabled={idle}
        onClick={() => preview.stop()}
      >
        <Icon name="stop" />
      </button>
    </div>
  );
}

function Failure({ preview }: { preview: Previewing }): JSX.Element {
  const errors = preview.lines.value.filter(({ level }) => level === "error");
  return (
    <div class="ide-preview-failure" role="alert">
      <strong>{t("The page could not be built")}</strong>
      <Lines preview={preview} lines={errors} />
    </div>
  );
}

function whyStopped(state: Stage["state"]): [icon: IconName, title: string, about: string] {
  if (state === "left") {
    const about = t(
      "It tried to go to an address or to reload itself. A preview may only follow links to the project's pages.",
    );
    return ["shield", t("The page was stopped"), about];
  }
  if (state === "silent") {
    const about = t(
      "Its frame comes from this site, which may be out of reach or may forbid frames. Check your connection.",
    );
    return ["alert", t("The preview did not load"), about];
  }
  const about = t(
    "Runs the page with the staged changes, in a sandbox that cannot reach your keys or protected files.",
  );
  return ["play", t("See it before you accept it"), about];
}

function Unsealed({ preview }: { preview: Previewing }): JSX.Element {
  return (
    <Empty icon="alert" title={t("Run this page with a way out to the network?")}>
      <p>
        {t(
          "This browser cannot block WebRTC and connection hints here. The page's code, and any change to it until you stop it, could send out the project's unprotected files and what you type. Chrome and Edge block them from version 152, where service workers are allowed.",
        )}
      </p>
      <button type="button" class="button" onClick={() => preview.startUnsealed()}>
        {t("Run it anyway")}
      </button>
    </Empty>
  );
}

function Content({ workspace }: { workspace: Workspace }): JSX.Element | null {
  const { preview } = workspace;
  const stage = preview.stage.value;
  const pages = preview.pages.value;
  if (stage.state === "running") return <Frame key={stage.id} workspace={workspace} run={stage} />;
  if (stage.state === "failed") return <Failure preview={preview} />;
  if (stage.state === "unsealed") return <Unsealed preview={preview} />;
  if (stage.state === "building") {
    return (
      <Empty icon="play" title={t("Building the page…")}>
        <progress aria-label={t("Building the page…")} />
      </Empty>
    );
  }
  if (!pages) return null;
  if (pages.length === 0) {
    return (
      <Empty icon="file" title={t("No page to preview")}>
        <p>{t("A preview starts from an HTML file. Add an index.html, or ask the agent to write one.")}</p>
      </Empty>
    );
  }
  const [icon, title, about] = whyStopped(stage.state);
  return (
    <Empty icon={icon} title={title}>
      <p>{about}</p>
      <button type="button" class="button primary" onClick={() => preview.start()}>
        {t("Start the preview")}
      </button>
    </Empty>
  );
}

export function PreviewMain({ workspace }: { workspace: Workspace }): JSX.Element {
  const { preview } = workspace;
  const stale = preview.stale.value;
  const unsealed = preview.unsealed.value;
  useLayoutEffect(() => {
    void preview.list();
    // The frame goes with this pane, and coming back must not run the page again.
    return () => preview.stop();
  }, [preview]);
  return (
    <>
      <Toolbar preview={preview} />
      <div role="status">
        {unsealed && <p class="ide-preview-stale">{t("This page can reach the network until you stop it.")}</p>}
        {stale && <p class="ide-preview-stale">{t("Files have changed. Reload to see them.")}</p>}
      </div>
      <Content workspace={workspace} />
    </>
  );
}
