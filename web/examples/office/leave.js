// The app's data, which stays in this browser.

const KEY = "leave-desk/1";

export const kinds = {
  annual: { title: "Annual leave", allowance: 25 },
  sick: { title: "Sick leave", allowance: 10 },
  study: { title: "Study leave", allowance: 5 },
};

const examples = [
  { id: 1, kind: "annual", from: "2026-08-10", to: "2026-08-14", days: 5, status: "approved" },
  { id: 2, kind: "study", from: "2026-10-05", to: "2026-10-06", days: 2, status: "approved" },
];

export function requests() {
  return JSON.parse(localStorage.getItem(KEY)) ?? examples;
}

export function save(request) {
  const all = [...requests().filter(({ id }) => id !== request.id), request];
  localStorage.setItem(KEY, JSON.stringify(all.sort((a, b) => a.id - b.id)));
  return request;
}

export function daysLeft(kind) {
  const taken = requests().filter((request) => request.kind === kind && request.status !== "withdrawn");
  return taken.reduce((left, { days }) => left - days, kinds[kind].allowance);
}

/** Throws a RangeError that says what is wrong with the request. */
export function draft({ kind, from, to, note }) {
  const left = daysLeft(kind);
  let days = 0;
  for (const day = new Date(from); day <= new Date(to) && days <= left; day.setUTCDate(day.getUTCDate() + 1)) {
    if (day.getUTCDay() % 6 !== 0) days++;
  }
  if (days === 0) throw new RangeError("There is no working day from the first day to the last.");
  if (days > left) throw new RangeError(`Only ${left} days of ${kinds[kind].title.toLowerCase()} are left.`);
  return save({ id: requests().length + 1, kind, from, to, days, note, status: "draft" });
}

export function dates({ from, to }) {
  const format = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
  return format.formatRange(new Date(from), new Date(to));
}
