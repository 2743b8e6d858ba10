import type { JSX } from "preact";
import { Icon, type IconName } from "../../ui/kit/icon";

export function BarButton({ icon, label, run }: { icon: IconName; label: string; run(): unknown }): JSX.Element {
  return (
    <button type="button" class="button quiet square ide-files-button" aria-label={label} title={label} onClick={run}>
      <Icon name={icon} />
    </button>
  );
}
