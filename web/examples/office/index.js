import { dates, daysLeft, kinds, requests, save } from "./leave.js";
import { shareState, text } from "./tools.js";

const filter = document.getElementById("filter");

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function balance([kind, { title, allowance }]) {
  const meter = Object.assign(element("meter", ""), { max: allowance, value: daysLeft(kind), ariaLabel: title });
  const days = element("p", "", element("b", "", daysLeft(kind)), ` of ${allowance} days left`);
  return element("div", "card", element("h2", "", title), days, meter);
}

function row(request) {
  const { id, kind, days, status } = request;
  const cells = [id, kinds[kind].title, dates(request), days, element("span", `status ${status}`, status)];
  return element("tr", "", ...cells.map((cell) => element("td", "", cell)));
}

function draw() {
  const shown = requests().filter(({ status }) => [status, "all"].includes(filter.elements.status.value));
  document.getElementById("balances").replaceChildren(...Object.entries(kinds).map(balance));
  document.getElementById("requests").replaceChildren(...shown.toReversed().map(row));
  shareState();
  return shown;
}

filter.addEventListener("submit", (event) => {
  event.preventDefault();
  const shown = draw();
  if (event.agentInvoked) event.respondWith(Promise.resolve({ requests: shown }));
});

navigator.modelContext.registerTool({
  name: "withdraw_request",
  description: "Withdraws a leave request, which gives its days back.",
  inputSchema: { type: "object", properties: { id: { type: "integer" } }, required: ["id"] },
  annotations: { readOnlyHint: "false" },
  execute({ id }) {
    const request = requests().find((other) => other.id === id);
    if (!request) throw new DOMException(`There is no request ${id}.`, "NotFoundError");
    const withdrawn = save({ ...request, status: "withdrawn" });
    draw();
    return text(withdrawn);
  },
});

addEventListener("pageshow", draw);
