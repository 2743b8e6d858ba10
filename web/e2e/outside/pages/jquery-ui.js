import "./jquery-global.js";
import "jquery-ui/dist/jquery-ui.js";
import "jquery-ui/dist/themes/base/jquery-ui.css";
import { countries, fruits } from "./data.js";
import { keep, root } from "./state.js";

const $ = window.jQuery;

root.style.width = "480px";
root.innerHTML = `
  <h1>jQuery UI</h1>
  <p><label for="fruit">Fruit</label> <select id="fruit">${fruits.map((name) => `<option>${name}`).join("")}</select>
  <p><label>Destination <input id="destination"></label>
  <p><label>Arrival <input id="arrival"></label>
  <p><label for="quantity">Quantity</label> <input id="quantity" value="1">
  <p>Volume</p><div id="volume"></div><br>
  <div id="tabs">
    <ul><li><a href="#summary">Summary</a><li><a href="#history">History</a></ul>
    <p id="summary">The summary pane<p id="history">The history pane
  </div>
  <ul id="menu" style="width: 160px"><li><div>Actions</div><ul><li><div>Rename</div><li><div>Archive</div></ul></ul>
  <ul id="steps"><li>Wash<li>Dry<li>Fold</ul>
  <div id="parcel" style="width: 80px; border: 1px solid">Parcel</div>
  <button id="van" style="margin: 16px 200px; padding: 32px">Van</button>
  <p><button id="open">Open terms</button> <button id="delete">Delete all</button></p>
  <div id="terms" title="Terms"><button id="agree">Agree</button></div>`;

$("#fruit").selectmenu({ change: (_, { item }) => keep("fruit")(item.value) });
$("#destination").autocomplete({ source: countries, select: (_, { item }) => keep("destination")(item.value) });
$("#arrival").datepicker({ dateFormat: "yy-mm-dd", defaultDate: "2030-03-01", onSelect: keep("arrival") });
$("#quantity").spinner({ min: 1, max: 10, stop: () => keep("quantity")($("#quantity").spinner("value")) });
$("#volume").slider({ value: 20, change: (_, { value }) => keep("volume")(value) });
$("#tabs").tabs({ activate: (_, { newTab }) => keep("tab")(newTab.text().trim()) });
$("#menu").menu({ select: (_, { item }) => keep("menu")(item.text().trim()) });
$("#steps").sortable({ update: () => keep("steps")($.map($("#steps li"), (step) => step.textContent)) });
$("#parcel").draggable();
$("#van").droppable({ drop: () => keep("loaded")(true) });
$("#terms").dialog({
  autoOpen: false,
  modal: true,
  open: () => keep("dialog")(true),
  close: () => keep("dialog")(false),
});
$("#open").on("click", () => $("#terms").dialog("open"));
$("#agree").on("click", () => keep("agreed")(true));
$("#delete").on("click", () => keep("deleted")(true));
