import { createContext, useContext, useState } from "react";
import { flushSync } from "react-dom";
import { euros, type Product, products } from "./products.ts";

export interface Line {
  product: Product;
  quantity: number;
}

export interface Order {
  number: number;
  total: string;
  items: number;
}

export type Cart = ReturnType<typeof useCartState>;

/** The cart's rules, which buttons and tools share. */
export function useCartState() {
  const [quantities, setQuantities] = useState<Record<string, number>>({});
  const [orders, setOrders] = useState<Order[]>([]);
  const lines: Line[] = products.flatMap((product) => {
    const quantity = quantities[product.id];
    return quantity ? [{ product, quantity }] : [];
  });
  const items = lines.reduce((sum, line) => sum + line.quantity, 0);
  const total = euros(lines.reduce((sum, line) => sum + line.quantity * line.product.cents, 0));

  // Both changes render at once: an agent's next call must find the new cart, and the tools that come with it.
  function setQuantity(id: string, quantity: number) {
    const product = products.find((product) => product.id === id);
    if (!product) throw new Error(`There is no product "${id}". Use an id from search_products.`);
    if (quantity > product.stock) throw new Error(`${product.name} has ${product.stock} in stock.`);
    flushSync(() => setQuantities((before) => ({ ...before, [id]: quantity })));
    return { product: product.name, inCart: quantity };
  }

  function placeOrder(): Order {
    const order = { number: 1001 + orders.length, total, items };
    flushSync(() => {
      setOrders([order, ...orders]);
      setQuantities({});
    });
    return order;
  }

  const quantityOf = (id: string) => quantities[id] ?? 0;
  return { lines, items, total, orders, quantityOf, setQuantity, placeOrder };
}

export const CartContext = createContext<Cart | undefined>(undefined);

export function useCart(): Cart {
  const cart = useContext(CartContext);
  if (!cart) throw new Error("useCart needs a CartContext above it.");
  return cart;
}
