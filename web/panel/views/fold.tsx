import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "./icon";

interface FoldProps {
  class: string;
  summary: ComponentChildren;
  children: ComponentChildren;
}

/** A disclosure whose content costs nothing until it is opened. */
export function Fold({ class: className, summary, children }: FoldProps): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <details class={`fold ${className}`} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name="chevron" />
        {summary}
      </summary>
      {open && <div class="fold-body">{children}</div>}
    </details>
  );
}
