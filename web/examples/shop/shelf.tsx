/** @jsxImportSource react */
import { type CSSProperties, useState } from "react";
import { categories, euros, type Product, products } from "./products.ts";
import { useCart } from "./state.ts";
import { useTool } from "./webmcp.ts";

const outlines: Record<Product["category"], string> = {
  Coffee: "M40 12h40v9l7 14v50a3 3 0 0 1-3 3H36a3 3 0 0 1-3-3V35l7-14z",
  Tea: "M34 26a4 4 0 0 1 4-4h44a4 4 0 0 1 4 4v9h-2v49a4 4 0 0 1-4 4H40a4 4 0 0 1-4-4V35h-2z",
  Cups: "M34 34h52v8h3a15 15 0 0 1 0 30h-3v2a14 14 0 0 1-14 14H48a14 14 0 0 1-14-14zM86 48v18h3a9 9 0 0 0 0-18z",
};

function Card({ product }: { product: Product }) {
  const cart = useCart();
  const quantity = cart.quantityOf(product.id);
  return (
    <li className="card" style={{ "--hue": product.hue } as CSSProperties}>
      <svg viewBox="0 0 120 100" aria-hidden="true">
        <ellipse cx="60" cy="89" rx="36" ry="3" opacity=".25" />
        <path d={outlines[product.category]} fillRule="evenodd" />
        <circle cx="60" cy="59" r="15" fill="#fffaf2" />
        <text x="60" y="65" textAnchor="middle">
          {product.name[0]}
        </text>
      </svg>
      <h3>{product.name}</h3>
      <p>{product.notes}</p>
      <div className="row">
        <b>{euros(product.cents)}</b>
        <button
          type="button"
          aria-label={product.stock ? `Add ${product.name}` : undefined}
          disabled={quantity >= product.stock}
          onClick={() => cart.setQuantity(product.id, quantity + 1)}
        >
          {product.stock ? "Add" : "Sold out"}
        </button>
      </div>
    </li>
  );
}

export function Shelf() {
  const cart = useCart();
  const [shown, setShown] = useState("All");

  useTool({
    name: "search_products",
    description: "Find products with their ids, prices and stock. Leave the query out to list them all.",
    inputSchema: { type: "object", properties: { query: { type: "string" } } },
    annotations: { readOnlyHint: true },
    execute: ({ query = "" }: { query?: string }) => {
      const words = query.trim().toLowerCase().split(/\s+/);
      return products
        .filter(({ name, category, notes }) =>
          words.some((w) => `${name} ${category} ${notes}`.toLowerCase().includes(w)),
        )
        .map(({ id, name, notes, cents, stock }) => ({ id, name, notes, price: euros(cents), stock }));
    },
  });
  useTool({
    name: "add_to_cart",
    description: "Put a product in the cart, on top of what is there.",
    inputSchema: {
      type: "object",
      properties: { id: { type: "string" }, quantity: { type: "integer", minimum: 1 } },
      required: ["id"],
    },
    execute: ({ id, quantity = 1 }: { id: string; quantity?: number }) =>
      cart.setQuantity(id, cart.quantityOf(id) + quantity),
  });

  return (
    <section aria-labelledby="shelf">
      <div className="row">
        <h2 id="shelf">On the shelf</h2>
        <div className="filters">
          {["All", ...categories].map((name) => (
            <button type="button" key={name} aria-pressed={name === shown} onClick={() => setShown(name)}>
              {name}
            </button>
          ))}
        </div>
      </div>
      <ul className="cards">
        {products
          .filter(({ category }) => shown === "All" || category === shown)
          .map((product) => (
            <Card key={product.id} product={product} />
          ))}
      </ul>
    </section>
  );
}
