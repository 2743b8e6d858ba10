import type { JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../../ui/i18n/language";
import { closed, visible } from "../../ui/i18n/words";
import { problemFrom } from "../../ui/kit/problem";
import type { Workspace } from "../workspace";
import { applyName } from "./actions";
import { nameOf } from "./paths";
import type { Naming } from "./tree";

/** Takes a name in place. A refused name stays, with the reason under it. */
export function NameField({ workspace, naming }: { workspace: Workspace; naming: Naming }): JSX.Element {
  const old = naming.kind === "rename" ? nameOf(naming.path) : "";
  const field = useRef<HTMLInputElement>(null);
  const settled = useRef(false);
  const [refusal, setRefusal] = useState("");
  const id = useId();

  useLayoutEffect(() => {
    const input = field.current as HTMLInputElement;
    input.value = old;
    input.focus();
    input.setSelectionRange(0, old.lastIndexOf(".") > 0 ? old.lastIndexOf(".") : old.length);
    return () => {
      // Removing a focused field blurs it, which must not count as an answer.
      settled.current = true;
      if (document.activeElement === input) input.closest<HTMLElement>("[role=tree]")?.focus();
    };
  }, [naming]);

  const end = (): void => {
    const asked = workspace.files.tree.naming;
    if (asked.value === naming) asked.value = undefined;
  };
  const submit = async (): Promise<void> => {
    if (settled.current) return;
    const typed = field.current?.value ?? "";
    if (typed === old || typed.trim() === "") return end();
    settled.current = true;
    try {
      await applyName(workspace, naming, typed.trim());
      end();
    } catch (error) {
      settled.current = false;
      const { message } = problemFrom("", error);
      const taken = message.includes("already exists");
      setRefusal(taken ? t("That name already exists here. Choose another.") : closed(visible(message)));
    }
  };
  const labels = { rename: t("New name"), file: t("Name of the new file"), folder: t("Name of the new folder") };

  return (
    <span class="ide-name-field">
      <input
        ref={field}
        aria-label={labels[naming.kind]}
        aria-invalid={refusal !== ""}
        aria-describedby={refusal ? id : undefined}
        spellcheck={false}
        autocomplete="off"
        onInput={() => setRefusal("")}
        onBlur={() => document.hasFocus() && (refusal ? end() : submit())}
        onKeyDown={({ key, isComposing }) => {
          if (key === "Enter" && !isComposing) void submit();
          if (key === "Escape" && !isComposing) end();
        }}
      />
      {refusal && (
        <span id={id} class="ide-name-refusal small" aria-live="assertive">
          {refusal}
        </span>
      )}
    </span>
  );
}
