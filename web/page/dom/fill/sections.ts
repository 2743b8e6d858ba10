// A date or a time that a page draws as a row of spin buttons, each of which takes typed digits.
import { aim } from "../input/aim";
import { press } from "../input/keyboard";
import { focused } from "../input/keys/receiver";
import { pause } from "../input/pause";
import { unfit } from "./options";
import { leave } from "./text";

const MAX_LENGTH = 40;

/** A whole date may be given to any of its sections. Other text is typed from this section on. */
export async function typeSections(section: HTMLElement, value: string): Promise<void> {
  if (value.length > MAX_LENGTH) throw unfit("The value is too long for this field.", "Give a number or a date.");
  await aim(section);
  const row = [...(section.closest("[role=group]")?.querySelectorAll<HTMLElement>("[role=spinbutton]") ?? [section])];
  for (const [start, text] of partsOfDate(row, value) ?? [[section, value]]) {
    for (const [index, key] of (text ? [...text] : ["Delete"]).entries()) {
      // A full section hands the focus to the next, and the last must not hand the rest to another field.
      if (index > 0 && !row.includes(focused())) break;
      await press(key, index === 0 ? start : focused());
      await pause();
    }
  }
  if (row.includes(focused())) await leave(focused());
}

/** The order of the sections differs from country to country, and their limits tell them apart. */
function partsOfDate(row: HTMLElement[], value: string): [HTMLElement, string][] | undefined {
  const [, year, month, day] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(value.trim()) ?? [];
  const upTo = (least: number, most: number): HTMLElement | undefined =>
    row.find(({ ariaValueMax }) => Number(ariaValueMax) >= least && Number(ariaValueMax) <= most);
  const [years, months, days] = [upTo(1000, Infinity), upTo(12, 12), upTo(28, 31)];
  if (!year || !years || !months || !days) return;
  return [
    [years, year],
    [months, month],
    [days, day],
  ];
}
