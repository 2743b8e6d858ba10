// The budgets, and the reporter that ends `make bench` with a table of them.
import { cpus, loadavg } from "node:os";
import { test } from "@playwright/test";
import type { Reporter, TestCase, TestResult } from "@playwright/test/reporter";

export interface Budget {
  what: string;
  /** The bound in words, such as "≤ 2.5×". */
  budget: string;
  figure: string;
  peer?: string;
  ratio?: number;
  held: boolean;
}

/** Adds a row to the table. A miss fails nothing, since times depend on the machine. */
export function report(row: Budget): void {
  test.info().annotations.push({ type: "budget", description: JSON.stringify(row) });
}

export function ms(time: number): string {
  return `${Math.round(time).toLocaleString("en")} ms`;
}

export default class BudgetTable implements Reporter {
  #rows: string[][] = [];
  #load: number = loadavg()[0];

  onTestEnd({ title }: TestCase, { annotations, status }: TestResult): void {
    for (const { type, description = "" } of annotations) {
      if (type !== "budget") continue;
      const { what, budget, figure, peer = "", ratio, held }: Budget = JSON.parse(description);
      this.#rows.push([what, budget, figure, peer, ratio ? `${ratio.toFixed(2)}×` : "", held ? "held" : "**missed**"]);
    }
    if (status !== "passed") this.#rows.push([title, "", "", "", "", "**did not finish**"]);
  }

  onExit(): Promise<void> {
    const head = ["What", "Budget", "Tabkeel", "Peer", "Ratio", "Result"];
    const lines = [head, head.map(() => "---"), ...this.#rows].map(
      (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`,
    );
    const machine = `${cpus().length} × ${cpus()[0].model}, load average ${this.#load.toFixed(1)} at the start.`;
    if (this.#rows.length > 0) console.log(["", machine, "", ...lines].join("\n"));
    return Promise.resolve();
  }
}
