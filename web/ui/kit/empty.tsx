import type { ComponentChildren, JSX } from "preact";
import { Icon, type IconName } from "./icon";

export function Empty(props: { icon: IconName; title: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <span class="empty-mark">
        <Icon name={props.icon} />
      </span>
      <strong>{props.title}</strong>
      {props.children}
    </div>
  );
}
