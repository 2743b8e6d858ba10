// What the app holds, which is all that a test judges by.

window.state = {};

export const keep = (name) => (value) => {
  window.state[name] = value;
};

export const keepFile = (name) => async (file) => keep(name)(`${file.name}: ${await file.text()}`);

export const root = document.body.appendChild(document.createElement("main"));
