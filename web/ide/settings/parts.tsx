import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../ui/i18n/language";
import { closed, visible } from "../../ui/i18n/words";
import { Icon } from "../../ui/kit/icon";
import { Notice } from "../../ui/kit/notice";
import { type Problem, problemFrom } from "../../ui/kit/problem";
import type { Workspace } from "../workspace";

export interface Props {
  workspace: Workspace;
}

export const LITERAL = { autocomplete: "off", autocapitalize: "off", spellcheck: false } as const;

export function Page({ about, children }: { about: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="scroller">
      <div class="ide-setting">
        <p class="muted">{about}</p>
        {children}
      </div>
    </div>
  );
}

interface FormProps {
  changed: boolean;
  /** Resolves to false if the user thought better of it. */
  save(): Promise<unknown>;
  discard(): void;
  /** Offers Cancel, even before anything is typed. */
  closes?: boolean;
  /** A button at the other end of the row. */
  extra?: ComponentChildren;
  children: ComponentChildren;
}

/** A refused save shows its cause beside the fields, which keep what was typed. */
export function Form({ changed, save, discard, closes, extra, children }: FormProps): JSX.Element {
  const [state, setState] = useState<"saving" | "saved" | Problem>();
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (!changed || state === "saving") return;
    setState("saving");
    try {
      if ((await save()) === false) return setState(undefined);
      discard();
      setState("saved");
    } catch (error) {
      setState(problemFrom(t("Nothing was saved"), error));
    }
  };
  const cancel = (): void => {
    setState(undefined);
    discard();
  };
  return (
    <form class="ide-setting-form" onSubmit={submit}>
      <fieldset disabled={state === "saving"}>{children}</fieldset>
      {typeof state === "object" && <Notice problem={state} />}
      <div class="actions">
        {extra}
        <span class="small muted" role="status">
          {changed ? !closes && t("Not saved yet") : state === "saved" && t("Saved")}
        </span>
        {(changed || closes) && (
          <button type="button" class="button" onClick={cancel}>
            {closes ? t("Cancel") : t("Discard")}
          </button>
        )}
        <button type="submit" class="button primary" aria-disabled={!changed || state === "saving"}>
          {t("Save")}
        </button>
      </div>
    </form>
  );
}

type Constraint = "required" | "placeholder" | "pattern" | "maxLength" | "min" | "step";

type FieldProps = Pick<JSX.IntrinsicElements["input"], Constraint> & {
  type?: "password" | "number";
  label: string;
  value: string;
  about?: string;
  onText(text: string): void;
};

export function Field({ label, about, onText, type, ...input }: FieldProps): JSX.Element {
  // Preact's types take one literal at a time.
  const kind = type ? ({ type } as { type: "number" } | { type: "password" }) : ({ type: "text" } as const);
  return (
    <div class="ide-setting-field">
      <label>
        {label}
        <input {...LITERAL} {...input} {...kind} class="field" onInput={(event) => onText(event.currentTarget.value)} />
      </label>
      {about && <p class="small muted">{about}</p>}
    </div>
  );
}

export function Remove({ label, onClick }: { label: string; onClick(): void }): JSX.Element {
  return (
    <button type="button" class="button quiet square" aria-label={label} title={label} onClick={onClick}>
      <Icon name="close" />
    </button>
  );
}

export function Add({ label, onClick }: { label: string; onClick(): void }): JSX.Element {
  return (
    <button type="button" class="button ide-setting-add" onClick={onClick}>
      <Icon name="plus" />
      {label}
    </button>
  );
}

/** `empty` is left out while the rows are loading. */
export function Rows(props: { label: string; empty?: string; children?: JSX.Element[] }): JSX.Element {
  if (!props.children?.length) return <p class="ide-setting-none">{props.empty ?? t("Loading…")}</p>;
  return (
    <ul class="ide-setting-rows" aria-label={props.label}>
      {props.children}
    </ul>
  );
}

interface RowProps {
  name: string;
  about?: string;
  problems?: string[];
  children?: ComponentChildren;
}

export function Row({ name, about, problems, children }: RowProps): JSX.Element {
  return (
    <li>
      <div>
        <strong>{visible(name)}</strong>
        {about && <p class="small muted">{visible(about)}</p>}
        {problems?.map((problem) => (
          <p key={problem} class="small ide-setting-problem">
            {closed(visible(problem))}
          </p>
        ))}
      </div>
      {children}
    </li>
  );
}
