// The browser's own select.
import { aim } from "../input/aim";
import { announce } from "../input/keys/editing";
import { moveFocus } from "../input/keys/focus";
import { isPrivate } from "../reach";
import { oneLine } from "../snapshot";
import { linesOf, named, noOption } from "./options";

export async function choose(select: HTMLSelectElement, value: string): Promise<void> {
  const open = [...select.options].filter(
    (option) => !option.matches(":disabled") && !isPrivate(option) && !isHidden(option),
  );
  const chosen = (select.multiple ? linesOf(value) : [value]).map((wanted) => {
    const option = named(open, wanted, (option) => [oneLine(option.label), option.value]);
    if (option) return option;
    throw noOption(
      wanted,
      open.map(({ label }) => label),
    );
  });
  await aim(select);
  moveFocus(select);
  for (const option of select.multiple ? open : chosen) option.selected = chosen.includes(option);
  announce(select);
}

function isHidden(option: HTMLOptionElement): boolean {
  return [option, option.closest("optgroup") ?? option].some((part) => getComputedStyle(part).display === "none");
}
