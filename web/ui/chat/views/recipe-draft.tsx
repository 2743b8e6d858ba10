import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../i18n/language";
import { visible } from "../../i18n/words";
import { Icon } from "../../kit/icon";
import type { Parts } from "../../store";
import type { Draft } from "../recipes";
import { RecipeSteps } from "./recipe-steps";

/** Stands under a finished run that could be replayed. */
export function RecipeOffer({
  session,
  conversations,
  recipes,
}: Parts<"session" | "conversations" | "recipes">): JSX.Element | null {
  const offer = recipes.offer.value;
  const running = session.running.value;
  const resumable = conversations.state.value?.resumable;
  if (!offer || running || resumable) return null;
  return (
    <button type="button" class="button quiet recipe-offer" onClick={() => recipes.edit(offer)}>
      <Icon name="play" />
      {t("Save as recipe")}
    </button>
  );
}

export function RecipeDraft({ draft, recipes }: Parts<"recipes"> & { draft: Draft }): JSX.Element {
  const [name, setName] = useState(draft.name);
  const [saving, setSaving] = useState(false);
  const [values, setValues] = useState((draft.parameters ?? []).map((suggested) => ({ ...suggested, chosen: true })));
  const change = (at: number, to: Partial<(typeof values)[number]>): void =>
    setValues(values.with(at, { ...values[at], ...to }));
  const parameters = values.filter(({ chosen }) => chosen).map(({ name, value }) => ({ name: name.trim(), value }));
  const save = async (event: Event): Promise<void> => {
    event.preventDefault();
    setSaving(true);
    await recipes.save({ name, steps: draft.steps, parameters });
    setSaving(false);
  };
  return (
    <form class="form" onSubmit={save}>
      <strong class="settings-title">{t("Save as recipe")}</strong>
      <p>{t("A recipe repeats these steps without a model. It asks for approval as the agent does.")}</p>
      <label for="recipe-name">{t("Name")}</label>
      <input id="recipe-name" required value={name} onInput={(event) => setName(event.currentTarget.value)} />
      {values.length > 0 && (
        <fieldset class="recipe-values">
          <legend>{t("Ask for these values each time")}</legend>
          {values.map(({ name, value, chosen }, at) => (
            <div key={value}>
              <label class="form-check">
                <input type="checkbox" checked={chosen} onChange={() => change(at, { chosen: !chosen })} />
                <span class="clipped">{visible(value.slice(0, 200))}</span>
              </label>
              <input
                aria-label={t("Name for {value}", { value: value.slice(0, 200) })}
                required
                disabled={!chosen}
                value={name}
                onInput={(event) => change(at, { name: event.currentTarget.value })}
              />
            </div>
          ))}
        </fieldset>
      )}
      <RecipeSteps steps={draft.steps} parameters={parameters} />
      <div class="actions">
        <button type="button" class="button" onClick={() => recipes.edit(undefined)}>
          {t("Cancel")}
        </button>
        <button type="submit" class="button primary" disabled={saving}>
          {t("Save")}
        </button>
      </div>
    </form>
  );
}
