import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { Notice } from "../../ui/kit/notice";
import { ModelFields } from "../../ui/settings/views/model-fields";
import type { Store } from "../../ui/store";
import type { Workspace } from "../workspace";

function ModelStep({ store, done }: { store: Store; done(): void }): JSX.Element {
  const problem = store.problems.current.value;
  return (
    <div class="ide-question">
      <h2>{t("Choose a model")}</h2>
      <p>{t("It serves all your workspaces. You can browse and edit without one, and choose later.")}</p>
      <ModelFields problems={store.problems} model={store.model} modelSwitch={store.modelSwitch} onDone={done} />
      {problem && <Notice problem={problem} />}
    </div>
  );
}

export async function chooseModel({ ide, store }: Workspace): Promise<void> {
  await ide.dialogs.show(t("Choose a model"), (done) => <ModelStep store={store} done={done} />);
}

/** The step after a workspace is opened, unless the relay or an earlier visit gave a model. */
export async function offerModel(workspace: Workspace): Promise<void> {
  await workspace.store.model.relay.ready;
  if (!workspace.store.model.current.value && !workspace.ide.dialogs.open.value) await chooseModel(workspace);
}
