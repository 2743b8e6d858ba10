export interface Product {
  id: string;
  name: string;
  category: (typeof categories)[number];
  notes: string;
  cents: number;
  stock: number;
  /** The hue of its picture. */
  hue: number;
}

export const categories = ["Coffee", "Tea", "Cups"] as const;

const rows: [string, string, Product["category"], string, number, number, number][] = [
  ["guji", "Ethiopia Guji", "Coffee", "Light roast. Peach and jasmine, 250 g", 1450, 12, 35],
  ["huila", "Colombia Huila", "Coffee", "Medium roast. Caramel and apple, 250 g", 1200, 20, 75],
  ["espresso", "Night Shift", "Coffee", "Dark espresso blend. Cocoa, 500 g", 1900, 8, 275],
  ["decaf", "Quiet Hours", "Coffee", "Decaf, no caffeine. Hazelnut, 250 g", 1150, 3, 225],
  ["sencha", "Spring Sencha", "Tea", "Green tea. Sweet and grassy, 100 g", 980, 15, 140],
  ["rooibos", "Red Rooibos", "Tea", "Herbal, no caffeine. Vanilla, 100 g", 650, 0, 20],
  ["mug", "Stoneware Mug", "Cups", "Glazed by dipping, 350 ml", 1800, 6, 190],
  ["cup", "Little Cup", "Cups", "For espresso, 90 ml", 1100, 10, 345],
];

export const products: Product[] = rows.map(([id, name, category, notes, cents, stock, hue]) => {
  return { id, name, category, notes, cents, stock, hue };
});

export function euros(cents: number): string {
  return (cents / 100).toLocaleString("en", { style: "currency", currency: "EUR" });
}
