import type { JSX } from "preact";
import { type Line, spell } from "../../modules/preview/output";
import { visible } from "../../ui/i18n/words";
import { Icon } from "../../ui/kit/icon";
import type { Previewing } from "./previewing";

export function Lines({ preview, lines }: { preview: Previewing; lines: Line[] }): JSX.Element {
  return (
    <ul class="ide-preview-lines">
      {lines.map(({ level, text, count, places: [place] }, index) => (
        <li key={index} data-level={level}>
          <Icon name={level === "log" ? "chevron" : "alert"} />
          <div>
            <p>{text.split("\n").map(visible).join("\n")}</p>
            {place && (
              <button type="button" onClick={() => preview.open(place)}>
                {visible(spell(place))}
              </button>
            )}
          </div>
          {count > 1 && <span class="tag">{count}</span>}
        </li>
      ))}
    </ul>
  );
}
