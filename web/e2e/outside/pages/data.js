export const options = (...labels) => labels.map((label) => ({ label, value: label }));

export const fruits = ["Apple", "Banana", "Cherry"];
export const colours = ["Red", "Green", "Blue"];
export const countries = (
  "Argentina Australia Austria Belgium Brazil Canada Chile China Denmark Egypt Finland France Germany Greece India " +
  "Ireland Italy Japan Kenya Mexico Norway Peru Poland Portugal Spain Sweden Thailand Turkey Uruguay Vietnam"
).split(" ");

const place = (label, ...children) => ({ label, value: label, ...(children.length > 0 && { children }) });
export const places = [
  place("Zhejiang", place("Hangzhou", place("Xihu"), place("Binjiang")), place("Ningbo", place("Haishu"))),
  place("Jiangsu", place("Nanjing", place("Xuanwu"), place("Qinhuai"))),
];

export const orders = Array.from({ length: 1000 }, (_, index) => ({ id: index + 1, name: `Order ${index + 1}` }));
