// The small project that the find, edit and plan tasks work in.
import type { Texts } from "../task.ts";

export const repository: Texts = {
  "README.md": "# Ferry desk\n\nSells ferry tickets. Passengers recieve them by mail.\n\nSee docs/ for more.\n",
  "package.json": `{
  "name": "ferry-desk",
  "version": "2.3.1",
  "type": "module",
  "scripts": { "start": "node src/server.js" }
}
`,
  "config/default.json": '{ "port": 4100, "holdMinutes": 15, "mailer": "console" }\n',
  "config/production.json": '{ "extends": "coastal.json", "port": 7443 }\n',
  "config/coastal.json": '{ "extends": "default.json", "holdMinutes": 35, "mailer": "smtp" }\n',
  "config/staging.json": '{ "extends": "default.json", "port": 5200, "holdMinutes": 90 }\n',
  "docs/退款.md":
    "# 退款\n\n开船前 48 小时以上退票，全额退款。\n不足 48 小时，收取 18% 手续费。\n团体票一律收取 27% 手续费。\n",
  "docs/值班.md": "# 值班\n\n| 模块 | 负责组 |\n|---|---|\n| mail | 海鸥组 |\n| fares | 灯塔组 |\n| seats | 船锚组 |\n",
  "src/server.js": `import { book } from "./booking.js";

export const MAX_PASSENGERS = 46;
export const MAX_VEHICLES = 12;

export function handle(request) {
  return book(request.trip, request.people);
}
`,
  "src/booking.js": `import { calcFare } from "./fares.js";
import { holdSeats } from "./seats.js";

export function book(trip, people) {
  holdSeats(trip, people.length);
  return people.map((person) => calcFare(trip, person));
}
`,
  "src/fares.js": `export function calcFare(trip, person) {
  if (!trip.price) throw new Error("E_NO_PRICE");
  return person.age < 12 ? trip.price / 2 : trip.price;
}
`,
  "src/seats.js": `export function holdSeats(trip, count) {
  const retries = 3;
  if (trip.free < count) throw new Error("E_SOLD_OUT");
  return trip.reserve(count, retries);
}

export function releaseSeats(trip, count) {
  const retries = 3;
  return trip.release(count, retries);
}
`,
  "src/refund.js": `import { calcFare } from "./fares.js";

export function refund(trip, person) {
  return -calcFare(trip, person);
}
`,
  "src/mail.js": `// The price comes from the caller: this file does not use calcFare.
export function sendTicket(address, price) {
  if (!address) throw new Error("E_NO_ADDRESS");
  return { address, price };
}
`,
};

export const modules = ["server.js", "booking.js", "fares.js", "seats.js", "refund.js", "mail.js"];
export const reading = ["read", "ls", "glob", "search", "json_query"];
export const writing = ["write", "edit", "replace", "patch", "diff"];

/** The modules other than these. */
export function modulesBut(...names: string[]): string[] {
  return modules.filter((name) => !names.includes(name));
}
