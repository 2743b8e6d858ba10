import { Cell } from "../../ui/kit/cell";

/** A cell that outlasts the page. It holds none of the user's work, so where storage is refused it is a plain cell. */
export function remembered<T>(name: string, initial: T): Cell<T> {
  const key = `tabkeel-ide:${name}`;
  const cell = new Cell<T>(initial);
  try {
    const stored = JSON.parse(localStorage.getItem(key) ?? "null");
    if (stored?.constructor === Object(initial).constructor) cell.value = stored;
  } catch {
    // See above.
  }
  cell.subscribe(() => {
    try {
      localStorage.setItem(key, JSON.stringify(cell.value));
    } catch {
      // See above.
    }
  });
  return cell;
}
