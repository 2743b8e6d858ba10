import { draft } from "./leave.js";
import "./tools.js";

const form = document.getElementById("request");

form.addEventListener("submit", (event) => {
  event.preventDefault();
  try {
    const saved = draft(Object.fromEntries(new FormData(form)));
    if (event.agentInvoked) event.respondWith(Promise.resolve({ draft: saved }));
    location.href = "sign.html";
  } catch (error) {
    document.getElementById("problem").textContent = error.message;
    if (event.agentInvoked) event.respondWith(Promise.reject(error));
  }
});
