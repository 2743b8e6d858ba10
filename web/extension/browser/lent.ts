// The tabs that the user has lent to conversations, one to each. Such a tab stays the user's.

const LENT = "browser:lent:";

export interface Loan {
  id: number;
  /** When it was lent. */
  since: number;
  /** Where the tab was then, and what was selected there. */
  origin: string;
  selection: string;
}

export async function loanTo(conversation: string): Promise<Loan | undefined> {
  return (await chrome.storage.session.get<Record<string, Loan>>(LENT + conversation))[LENT + conversation];
}

export function record(conversation: string, loan: Loan): Promise<void> {
  return chrome.storage.session.set({ [LENT + conversation]: loan });
}

export function takeBack(conversation: string): Promise<void> {
  return chrome.storage.session.remove(LENT + conversation);
}

/** The conversations that have a tab. */
async function borrowersOf(id: number): Promise<string[]> {
  const keys = (await chrome.storage.session.getKeys()).filter((key) => key.startsWith(LENT));
  const loans = await chrome.storage.session.get<Record<string, Loan>>(keys);
  return keys.filter((key) => loans[key]?.id === id).map((key) => key.slice(LENT.length));
}

export async function endLoans(id: number): Promise<void> {
  await Promise.all((await borrowersOf(id)).map(takeBack));
}

export async function isLent(id: number): Promise<boolean> {
  return (await borrowersOf(id)).length > 0;
}
