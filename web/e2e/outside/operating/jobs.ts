// What is to be done on each page, as a person would do it, and what the app must then hold.

/** A control's name, or how to tell it in an answer (`line`) and on the page (`selector`). */
export type Target = string | { line: RegExp; selector?: string };

export type Step =
  | [verb: "click" | "rightClick" | "hover" | "clickInVain", target: Target]
  | [verb: "fill" | "slide" | "upload" | "selectText" | "scroll", target: Target, value: string]
  | [verb: "drag", target: Target, to: Target]
  | [verb: "press", key: string]
  /** Closes what is still open once the job is done. */
  | [verb: "dismiss"]
  /** A string is typed, `true` ticks, and an option is chosen. */
  | [verb: "fillAll", fields: Record<string, string | true | { option: string }>];

export interface Job {
  steps: Step[];
  /** Parts of `window.state`. */
  state: Record<string, unknown>;
  /** What Tabkeel's last answer must say. */
  says?: RegExp;
}

const clicks = (...targets: Target[]): Step[] => targets.map((target) => ["click", target]);
const day = (number: number, selector: string): Target => ({ line: new RegExp(`"(2030-03-)?${number}"`), selector });

export const upload = { path: "notes.txt", content: "Two crates" };

const select: Job = { steps: clicks("Fruit", "Banana"), state: { fruit: "Banana" } };
const search = (field: string): Job => ({
  steps: [["fill", field, "Uru"], ...clicks("Uruguay")],
  state: { [field.toLowerCase()]: "Uruguay" },
});
const multiple: Job = {
  steps: [...clicks("Colours", "Red", "Blue"), ["dismiss"]],
  state: { colours: ["Red", "Blue"] },
};
const cascader: Job = {
  steps: clicks("Place", "Jiangsu", "Nanjing", "Qinhuai"),
  state: { place: ["Jiangsu", "Nanjing", "Qinhuai"] },
};
const range = (start: Target, selector: (day: number) => string): Job => ({
  steps: clicks(start, day(12, selector(12)), day(15, selector(15))),
  state: { stay: ["2030-03-12", "2030-03-15"] },
});
const slider = (target: Target = { line: /slider "Volume"/ }): Job => ({
  steps: [["slide", target, "70"]],
  state: { volume: 70 },
});
const clamp: Job = { steps: [["fill", "Quantity", "50"]], state: { quantity: 10 }, says: /\b10\b/ };
const toggle: Job = { steps: clicks("Alerts"), state: { alerts: true } };
const tabs: Job = { steps: clicks("History"), state: { tab: "History" }, says: /history pane/ };
const menu: Job = { steps: clicks("Actions", "Archive"), state: { menu: "Archive" } };
const hoverMenu: Job = { steps: [["hover", "Actions"], ...clicks("Archive")], state: { menu: "Archive" } };
const attach: Job = { steps: [["upload", "Attach", upload.path]], state: { upload: "notes.txt: Two crates" } };
const modal: Record<string, Job> = {
  "modal, and a button behind it": {
    steps: [...clicks("Open terms"), ["clickInVain", "Delete all"], ...clicks("Agree"), ["dismiss"]],
    state: { agreed: true, deleted: undefined },
  },
  "modal closed by Escape": { steps: [...clicks("Open terms"), ["press", "Escape"]], state: { dialog: false } },
};
const virtualTable: Job = {
  steps: [["scroll", "Ship 2", "bottom"], ...clicks("Ship 1000")],
  state: { shipped: 1000 },
};

function editor(name: string, selector: string): Record<string, Job> {
  const key = name.toLowerCase();
  const holding = (text: string): Target => ({ line: new RegExp(`textbox.*${text}`), selector });
  const bold = name === "Quill" ? "bold" : `Bold in ${name}`;
  return {
    [`${name}, a line`]: {
      steps: [["fill", holding(`${name} draft`), `${name} line`]],
      state: { [key]: [`${name} line`] },
    },
    [`${name}, two paragraphs`]: {
      steps: [["fill", holding(name), `Dear ${name},\nit ships today`]],
      state: { [key]: [`Dear ${name},`, "it ships today"] },
    },
    [`${name}, one word in bold`]: {
      steps: [["selectText", holding(name), "ships"], ...clicks(bold)],
      state: { [`${key}Bold`]: ["ships"] },
    },
  };
}

/** By the page's file, then by name. A page's jobs are done one after another. */
export const jobs: Record<string, Record<string, Job>> = {
  "antd.jsx": {
    select,
    "searchable select": search("Country"),
    "multiple select": multiple,
    autocomplete: search("Destination"),
    cascader,
    "date range": range("Stay", (day) => `td[title="2030-03-${day}"]`),
    slider: slider(),
    "clamped number": clamp,
    switch: toggle,
    "search by Enter": {
      steps: [
        ["fill", "Search password policies", "expiry"],
        ["press", "Enter"],
      ],
      state: { search: "expiry" },
    },
    tabs,
    "hover menu": hoverMenu,
    ...modal,
    upload: attach,
    "virtual table": virtualTable,
  },
  "mui.jsx": {
    select,
    "multiple select": multiple,
    autocomplete: search("Country"),
    date: { steps: clicks("Choose date", day(12, "button:text-is('12')")), state: { arrival: "2030-03-12" } },
    "date by its parts": {
      steps: [["fillAll", { Month: "04", Day: "23", Year: "2031" }]],
      state: { arrival: "2031-04-23" },
    },
    slider: slider(),
    switch: toggle,
    tabs,
    menu,
    ...modal,
    upload: attach,
  },
  "element.js": {
    select,
    "searchable select": search("Country"),
    "multiple select": multiple,
    autocomplete: search("Destination"),
    cascader,
    "date range": range(
      { line: /"(Stay|Start date)/, selector: "[placeholder='Start date']" },
      (day) => `td span:text-is("${day}")`,
    ),
    slider: slider(),
    "clamped number": clamp,
    switch: toggle,
    tabs,
    "hover menu": hoverMenu,
    ...modal,
    upload: attach,
    "virtual table": virtualTable,
  },
  "radix.jsx": {
    select,
    slider: slider(),
    switch: toggle,
    tabs,
    menu,
    submenu: { steps: [...clicks("Actions"), ["hover", "Export"], ...clicks("As CSV")], state: { menu: "As CSV" } },
    "context menu": { steps: [["rightClick", "report.pdf"], ...clicks("Duplicate")], state: { context: "Duplicate" } },
    ...modal,
    "hover menu": { steps: [["hover", "Products"], ...clicks("Prices")], state: { section: "Prices" } },
  },
  "jquery-ui.js": {
    select: { ...select, steps: clicks({ line: /combobox/, selector: "#fruit-button" }, "Banana") },
    autocomplete: search("Destination"),
    date: { steps: clicks("Arrival", day(12, "a:text-is('12')")), state: { arrival: "2030-03-12" } },
    // Its handle has no role and tells no value, so it is moved as a person would move it.
    slider: { steps: [["drag", { line: /"slider handle"/ }, "240,0"]], state: { volume: 70 } },
    "clamped number": {
      steps: [
        ["fill", "Quantity", "50"],
        ["press", "ArrowUp"],
      ],
      state: { quantity: 10 },
      says: /\b10\b/,
    },
    tabs,
    "hover menu": hoverMenu,
    "sortable list": { steps: [["drag", "Wash", "Fold"]], state: { steps: ["Dry", "Fold", "Wash"] } },
    "drag and drop": { steps: [["drag", "Parcel", "Van"]], state: { loaded: true } },
    ...modal,
  },
  "editors.js": {
    ...editor("Lexical", "#lexical"),
    ...editor("Tiptap", "#tiptap > div"),
    ...editor("Quill", "#quill > div"),
  },
};

const widgets: Job = {
  steps: [
    [
      "fillAll",
      {
        Fruit: "Cherry",
        Country: "Vietnam",
        Colours: "Green\nBlue",
        Place: "Zhejiang / Ningbo / Haishu",
        Stay: "2031-05-02",
        "End date": "2031-05-09",
        Volume: "35",
      },
    ],
  ],
  state: {
    fruit: "Cherry",
    country: "Vietnam",
    colours: ["Green", "Blue"],
    place: ["Zhejiang", "Ningbo", "Haishu"],
    stay: ["2031-05-02", "2031-05-09"],
    volume: 35,
  },
};

/** Widgets that are given their values in one call. page-agent has no such call, so these are not compared. */
export const inOneCall: Record<string, Job> = {
  "antd.jsx": widgets,
  "element.js": widgets,
  "mui.jsx": {
    steps: [["fillAll", { Fruit: "Cherry", Country: "Vietnam", Colours: "Green\nBlue", Volume: "35" }]],
    state: { fruit: "Cherry", country: "Vietnam", colours: ["Green", "Blue"], volume: 35 },
  },
  "radix.jsx": { steps: [["fillAll", { Fruit: "Cherry", Volume: "35" }]], state: { fruit: "Cherry", volume: 35 } },
};

export const forms = ["antd-form.jsx", "mui-form.jsx", "element-form.js"];

const typed = { name: "Test Customer", email: "buyer@example.com", company: "Example Ltd", notes: "Invoice by post" };

export const wholeForm: Job = {
  steps: [
    [
      "fillAll",
      {
        Name: typed.name,
        Email: typed.email,
        Company: typed.company,
        Seats: "12",
        Notes: typed.notes,
        Plan: { option: "Team" },
        Yearly: true,
        Newsletter: true,
      },
    ],
    ...clicks("Create"),
  ],
  state: { sent: { ...typed, seats: 12, plan: "Team", billing: "Yearly", news: true } },
};

export const wrongForm: Job = {
  steps: [["fillAll", { Name: typed.name, Email: "nowhere" }]],
  state: { sent: undefined },
  says: /That is no address/,
};
