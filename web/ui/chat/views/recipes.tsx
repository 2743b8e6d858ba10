import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { plural, t } from "../../i18n/language";
import { visible } from "../../i18n/words";
import { Empty } from "../../kit/empty";
import { Icon } from "../../kit/icon";
import { Notice } from "../../kit/notice";
import type { Parts } from "../../store";
import type { Recipe, Replay } from "../recipes";
import { RecipeDraft } from "./recipe-draft";
import { RecipeSteps } from "./recipe-steps";

function Outcome({ replay: { stop, results }, total }: { replay: Replay; total: number }): JSX.Element {
  const error = results.at(-1)?.error;
  const slots = { step: Math.max(results.length, 1), total };
  if (stop === "stopped" && error) {
    return <Notice problem={{ ...error, title: t("Stopped at step {step} of {total}", slots) }} />;
  }
  const ended = stop === "done" ? t("Every step is done.") : t("Stopped at step {step} of {total}", slots);
  return <p role="status">{stop ? ended : t("Step {step} of {total}…", slots)}</p>;
}

function RecipeForm({ recipe, recipes }: Parts<"recipes"> & { recipe: Recipe }): JSX.Element {
  const { id, steps, parameters } = recipe;
  const last = recipes.replay.value;
  const replay = last?.id === id ? last : undefined;
  const busy = last !== undefined && !last.stop;
  const [values, setValues] = useState<Record<string, string>>({});
  const [deleting, setDeleting] = useState(false);
  const run = (event: Event): void => {
    event.preventDefault();
    void recipes.run(id, values);
  };
  return (
    <form class="form" aria-label={recipe.name} onSubmit={run}>
      {parameters.map(({ name, value }) => {
        // An input would drop the line breaks.
        const Field = value.includes("\n") ? "textarea" : "input";
        const take = ({ currentTarget }: Event): void =>
          setValues({ ...values, [name]: (currentTarget as HTMLInputElement).value });
        return (
          // biome-ignore lint/a11y/noLabelWithoutControl: Field is the control
          <label key={name} class="recipe-field">
            {visible(name)}
            <Field value={Object.hasOwn(values, name) ? values[name] : value} onInput={take} />
          </label>
        );
      })}
      <RecipeSteps steps={steps} parameters={parameters} replay={replay} />
      {replay && <Outcome replay={replay} total={steps.length} />}
      <div class="actions">
        <button
          type="button"
          class="button quiet form-first"
          disabled={busy}
          onBlur={() => setDeleting(false)}
          onClick={({ detail }) => (deleting ? detail <= 1 && recipes.delete(id) : setDeleting(true))}
        >
          {deleting ? t("Click again to delete it") : t("Delete")}
        </button>
        {busy && replay && (
          <button type="button" class="button" onClick={() => recipes.stop()}>
            {t("Stop")}
          </button>
        )}
        <button type="submit" class="button primary" aria-disabled={busy}>
          {t("Run")}
        </button>
      </div>
    </form>
  );
}

function Saved({ recipes }: Parts<"recipes">): JSX.Element {
  const saved = recipes.saved.value;
  const open = recipes.open.value;
  const [loaded, setLoaded] = useState(false);
  useEffect(() => void recipes.load().then(() => setLoaded(true)), [recipes]);
  if (saved.length === 0 && !loaded) return <p class="listing-note">{t("Opening…")}</p>;
  if (saved.length === 0) {
    return (
      <Empty icon="play" title={t("No recipes")}>
        <p>{t("When the agent has done a job on a page, save it as a recipe from the chat.")}</p>
      </Empty>
    );
  }
  const toggle = (id: string): void => {
    recipes.open.value = id === open ? "" : id;
  };
  return (
    <>
      {saved.map((recipe) => (
        <div key={recipe.id} class="recipe">
          <button
            type="button"
            class="recipe-head"
            aria-expanded={recipe.id === open}
            onClick={() => toggle(recipe.id)}
          >
            <Icon name="chevron" />
            <strong class="clipped">{visible(recipe.name)}</strong>
            <span class="small muted">{plural(recipe.steps.length, "{n} step", "{n} steps")}</span>
          </button>
          {recipe.id === open && <RecipeForm recipe={recipe} recipes={recipes} />}
        </div>
      ))}
    </>
  );
}

/** The Recipes tab: the one that is being saved, or else those that can be run. */
export function Recipes({ recipes }: Parts<"recipes">): JSX.Element {
  const draft = recipes.editing.value;
  return (
    <div class="scroller">
      <div class="settings recipes">
        {draft ? <RecipeDraft draft={draft} recipes={recipes} /> : <Saved recipes={recipes} />}
      </div>
    </div>
  );
}
