// The reader's app: the names that samples use without defining them, and a watch on what their agents answer.
const { create } = Tabkeel;
const started = [];
let seen = { failures: [] };

/** A failed call or run is a result, not an exception, so a sample would pass over it. */
function watched(agent) {
  return new Proxy(agent, {
    get(_, name) {
      if (name !== "call" && name !== "prompt") return agent[name]?.bind?.(agent) ?? agent[name];
      return async (...args) => {
        const result = await agent[name](...args);
        if (result.error) seen.failures.push(result.error);
        if (name === "call") seen.data = result.data;
        return result;
      };
    },
  });
}

const ignore = () => {};
const tool = (name, description) => ({ name, description, inputSchema: { type: "object" }, execute: () => "Done." });

Object.assign(window, {
  model: { baseURL: "/llm/v1", id: "some-model" },
  apiKey: "key",
  token: "token",
  name: "Ada",
  email: "ada@example.com",
  tools: [tool("refund_order", "Refund an order")],
  approve: () => true,
  confirm: () => true,
  showDirectoryPicker: async () => window.workspace,
  show: ignore,
  refreshOrders: ignore,
  save: async (form) => `saved ${form.get("from")}`,
  button: document.createElement("button"),

  /** Gives an agent's workspace these files, accepted. */
  async fill(files, agent = window.agent) {
    for (const [path, content] of Object.entries(files)) await agent.call("write", { path, content });
    await agent.changes.accept();
  },

  /** Runs one sample's module, and closes what it started. */
  async play(url) {
    window.agent ??= watched(await create({ model, tools, approve, toolsets: ["files", "history", "agent", "code"] }));
    seen = { failures: [] };
    window.outcome = undefined;
    const panel = document.createElement("tabkeel-agent");
    panel.setAttribute("base-url", model.baseURL);
    panel.setAttribute("model", model.id);
    const usesPanel = (await (await fetch(url)).text()).includes("tabkeel-agent");
    if (usesPanel) document.body.append(panel);
    try {
      await import(url);
      if (usesPanel) await watched(await panel.agent).prompt("Hello");
    } finally {
      panel.remove();
      for (const starting of started.splice(0)) await (await starting).close();
    }
    return { ...seen, outcome: window.outcome };
  },
});

Tabkeel.create = (options) => {
  started.push(create(options));
  return started.at(-1).then(watched);
};
