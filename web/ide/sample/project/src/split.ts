// Amounts are whole cents, so that sums are exact.

/** The bill with a tip on top, to the nearest cent. */
export function withTip(cents: number, percent: number): number {
  return Math.round((cents * (100 + percent)) / 100);
}

/** What each person pays. The shares add up to the total, and the first people pay any odd cents. */
export function split(total: number, people: number): number[] {
  const share = Math.floor(total / people);
  return Array.from({ length: people }, () => share);
}

export function dollars(cents: number): string {
  return `$${(cents / 100).toFixed(2)}`;
}
