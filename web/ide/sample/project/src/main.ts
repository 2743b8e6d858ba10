import { dollars, split, withTip } from "./split.ts";

const form = document.querySelector("form") as HTMLFormElement;
const list = document.querySelector("#shares") as HTMLElement;
const check = document.querySelector("#check") as HTMLElement;

function row(share: number, index: number): HTMLElement {
  const item = document.createElement("li");
  const amount = document.createElement("strong");
  amount.textContent = dollars(share);
  item.append(`Person ${index + 1}`, amount);
  return item;
}

function draw(): void {
  if (!form.checkValidity()) return;
  const fields = new FormData(form);
  const total = withTip(Math.round(Number(fields.get("bill")) * 100), Number(fields.get("tip")));
  const shares = split(total, Number(fields.get("people")));
  const missing = total - shares.reduce((sum, share) => sum + share, 0);

  list.replaceChildren(...shares.map(row));
  check.className = missing === 0 ? "good" : "bad";
  check.textContent =
    missing === 0 ? `All ${dollars(total)} is covered.` : `${dollars(missing)} of ${dollars(total)} is missing.`;
  if (missing !== 0) console.error(`The shares are ${missing} cents short of the total.`);
}

form.addEventListener("input", draw);
draw();
