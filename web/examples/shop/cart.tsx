/** @jsxImportSource react */
import { euros } from "./products.ts";
import { useCart } from "./state.ts";
import { useSnapshot, useTool } from "./webmcp.ts";

/** Mounted only while the cart has something in it, and so are its tools. */
function FilledCart() {
  const cart = useCart();

  useTool({
    name: "set_cart_quantity",
    description: "Set how many of a product are in the cart. 0 removes it.",
    inputSchema: {
      type: "object",
      properties: { id: { type: "string" }, quantity: { type: "integer", minimum: 0 } },
      required: ["id", "quantity"],
    },
    execute: ({ id, quantity }: { id: string; quantity: number }) => cart.setQuantity(id, quantity),
  });
  useTool({
    name: "checkout",
    description: "Place the order for everything in the cart.",
    // The total is an argument so that the person sees it when they are asked, and pays no other.
    inputSchema: {
      type: "object",
      properties: { total: { type: "string", description: "The cart's total, such as €12.00" } },
      required: ["total"],
    },
    annotations: { consequentialHint: true },
    execute: ({ total }: { total: string }) => {
      if (total !== cart.total) throw new Error(`The total is ${cart.total}, not ${total}. Nothing was ordered.`);
      return cart.placeOrder();
    },
  });

  return (
    <>
      <ul>
        {cart.lines.map(({ product: { id, name, cents, stock }, quantity }) => (
          <li className="line" key={id}>
            <span>{name}</span>
            <button type="button" aria-label={`One less ${name}`} onClick={() => cart.setQuantity(id, quantity - 1)}>
              −
            </button>
            <span>{quantity}</span>
            <button
              type="button"
              aria-label={`One more ${name}`}
              disabled={quantity >= stock}
              onClick={() => cart.setQuantity(id, quantity + 1)}
            >
              +
            </button>
            <span>{euros(cents * quantity)}</span>
          </li>
        ))}
      </ul>
      <button type="button" className="primary" onClick={cart.placeOrder}>
        Check out for {cart.total}
      </button>
    </>
  );
}

export function CartPane() {
  const { lines, total, orders } = useCart();
  useSnapshot("cart", "The customer's cart. It can be changed and checked out once it has something in it.", {
    lines: lines.map(({ product, quantity }) => ({ id: product.id, name: product.name, quantity })),
    total,
  });

  return (
    <aside aria-labelledby="cart">
      <h2 id="cart">Your cart</h2>
      {lines.length > 0 ? <FilledCart /> : <p>Nothing here yet.</p>}
      <div role="status">
        {orders.map(({ number, total, items }) => (
          <p className="order" key={number}>
            Order {number} is placed: {items} {items === 1 ? "item" : "items"}, {total}
          </p>
        ))}
      </div>
    </aside>
  );
}
