/** @jsxImportSource react */
import { createRoot } from "react-dom/client";
import { CartPane } from "./cart.tsx";
import { Shelf } from "./shelf.tsx";
import { CartContext, useCartState } from "./state.ts";

function Shop() {
  return (
    <CartContext value={useCartState()}>
      <header>
        <h1>Slow Pour</h1>
        <p>
          Ask the agent for <q>two bags of something without caffeine, and a mug</q>. This is an example: nothing is
          sold, and a reload empties the cart.
        </p>
      </header>
      <main>
        <Shelf />
        <CartPane />
      </main>
    </CartContext>
  );
}

// With a rule that asks, "Always allow" is not offered: each order needs its own yes.
Object.assign(document.querySelector("tabkeel-agent") as HTMLElement, {
  options: { policy: [{ action: "ask", tool: "checkout" }] },
});

createRoot(document.getElementById("shop") as HTMLElement).render(<Shop />);
