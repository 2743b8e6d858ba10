import type { Gauge } from "../chat/gauge";
import { t } from "../i18n/language";
import { inFormWords, type Problem, type Problems, problemFrom } from "../kit/problem";
import type { Front } from "../session/front";
import type { Preferences } from "../session/preferences";
import type { Session } from "../session/session";
import { addressOf, type ModelChoice, type ModelForm } from "./model";
import { Setup } from "./setup";

interface Needs {
  preferences: Preferences;
  problems: Problems;
  front: Front;
  session: Session;
  model: ModelChoice;
  gauge: Gauge;
}

/** Moves the agent to another model. */
export class ModelSwitch {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** A form that starts from the model in use. */
  begin(): Setup {
    return new Setup(this.#needs);
  }

  /** Whether the user last chose to keep a key. */
  get keepsKeys(): boolean {
    return this.#needs.preferences.read().keepKeys ?? true;
  }

  set keepsKeys(keepKeys: boolean) {
    this.#needs.preferences.write({ keepKeys });
  }

  /** Hands the settings to the runtime, which checks them, and keeps them only if it agrees. */
  async save(form: ModelForm, keepKey: boolean): Promise<void> {
    const { model, session, problems, front, gauge } = this.#needs;
    problems.clear();
    // The runtime gets a way to ask for the key, not the key, so that forgetting it is enough.
    const option = model.option({ ...form, key: "" });
    try {
      const agent = await session.started();
      await (agent ? agent.setModel(option) : session.replace({ model: option }));
    } catch (error) {
      return this.#refused(error);
    }
    const problem = await this.#keepKey(form, keepKey);
    model.choose(form);
    void gauge.refresh();
    front.show("chat");
    problems.current.value = problem;
  }

  /** Follows a choice that was made in another workspace. */
  async takeRemembered(): Promise<void> {
    const { model, session, gauge } = this.#needs;
    model.reset();
    const option = model.current.value;
    try {
      if (option) await (await session.started())?.setModel(option);
      await gauge.refresh();
    } catch (error) {
      this.#refused(error);
    }
  }

  #refused(error: unknown): void {
    this.#needs.problems.current.value = inFormWords(problemFrom(t("The model was not saved"), error));
  }

  async #keepKey(form: ModelForm, keep: boolean): Promise<Problem | undefined> {
    const { keys } = this.#needs.model;
    const address = addressOf(form);
    const key = form.key || (await keys.get(address));
    try {
      if (key) await keys.set(address, key, keep);
      return undefined;
    } catch (error) {
      const problem = problemFrom(t("The browser did not store your choice of key"), error);
      return { ...problem, hint: t("The key works until you leave this page.") };
    }
  }
}
