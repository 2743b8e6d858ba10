import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Icon } from "./icon";

interface FoldProps {
  class: string;
  summary: ComponentChildren;
  children: ComponentChildren;
  /** Opens and closes it whenever this changes. The user still can. */
  unfolded?: boolean;
}

/** A disclosure whose content costs nothing until it is opened. */
export function Fold({ class: className, summary, children, unfolded = false }: FoldProps): JSX.Element {
  const [open, setOpen] = useState(unfolded);
  useLayoutEffect(() => setOpen(unfolded), [unfolded]);
  return (
    <details class={`fold ${className}`} open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name="chevron" />
        {summary}
      </summary>
      {open && <div class="fold-body">{children}</div>}
    </details>
  );
}
