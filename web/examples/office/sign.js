import { dates, kinds, requests, save } from "./leave.js";
import "./tools.js";

const form = document.getElementById("sign");
const request = requests().findLast(({ status }) => status === "draft");

document.getElementById("summary").textContent = request
  ? `Request ${request.id}: ${kinds[request.kind].title.toLowerCase()}, ${dates(request)}. Working days: ${request.days}.`
  : "There is no draft to sign.";
// A form that is not in the page is not a tool.
if (!request) form.remove();

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const sent = save({ ...request, cover: form.elements.cover.value, status: "sent" });
  if (event.agentInvoked) event.respondWith(Promise.resolve({ sent }));
  location.href = "index.html";
});
