import { ContextMenu, Dialog, DropdownMenu, NavigationMenu, Select, Slider, Switch, Tabs } from "radix-ui";
import { createRoot } from "react-dom/client";
import { fruits } from "./data.js";
import "./radix.css";
import { keep, root } from "./state.js";

createRoot(root).render(
  <>
    <h1>Radix</h1>
    <Select.Root onValueChange={keep("fruit")}>
      <Select.Trigger aria-label="Fruit">
        <Select.Value placeholder="Choose" />
      </Select.Trigger>
      <Select.Portal>
        <Select.Content className="popup">
          <Select.Viewport>
            {fruits.map((name) => (
              <Select.Item key={name} value={name}>
                <Select.ItemText>{name}</Select.ItemText>
              </Select.Item>
            ))}
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
    <Slider.Root className="slider" defaultValue={[20]} onValueCommit={([value]) => keep("volume")(value)}>
      <Slider.Track className="track" />
      <Slider.Thumb className="thumb" aria-label="Volume" />
    </Slider.Root>
    <Switch.Root onCheckedChange={keep("alerts")}>Alerts</Switch.Root>
    <Tabs.Root defaultValue="Summary" onValueChange={keep("tab")}>
      <Tabs.List>
        <Tabs.Trigger value="Summary">Summary</Tabs.Trigger>
        <Tabs.Trigger value="History">History</Tabs.Trigger>
      </Tabs.List>
      <Tabs.Content value="Summary">The summary pane</Tabs.Content>
      <Tabs.Content value="History">The history pane</Tabs.Content>
    </Tabs.Root>
    <DropdownMenu.Root>
      <DropdownMenu.Trigger>Actions</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="popup">
          <DropdownMenu.Item onSelect={() => keep("menu")("Archive")}>Archive</DropdownMenu.Item>
          <DropdownMenu.Sub>
            <DropdownMenu.SubTrigger>Export</DropdownMenu.SubTrigger>
            <DropdownMenu.SubContent className="popup">
              <DropdownMenu.Item onSelect={() => keep("menu")("As CSV")}>As CSV</DropdownMenu.Item>
            </DropdownMenu.SubContent>
          </DropdownMenu.Sub>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
    <NavigationMenu.Root>
      <NavigationMenu.List>
        <NavigationMenu.Item>
          <NavigationMenu.Trigger>Products</NavigationMenu.Trigger>
          <NavigationMenu.Content className="popup">
            <NavigationMenu.Link href="#prices" onSelect={() => keep("section")("Prices")}>
              Prices
            </NavigationMenu.Link>
          </NavigationMenu.Content>
        </NavigationMenu.Item>
      </NavigationMenu.List>
    </NavigationMenu.Root>
    <ContextMenu.Root>
      <ContextMenu.Trigger asChild>
        <button type="button">report.pdf</button>
      </ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content className="popup">
          <ContextMenu.Item onSelect={() => keep("context")("Duplicate")}>Duplicate</ContextMenu.Item>
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
    <Dialog.Root onOpenChange={keep("dialog")}>
      <Dialog.Trigger>Open terms</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="overlay" />
        <Dialog.Content className="popup dialog" aria-describedby={undefined}>
          <Dialog.Title>Terms</Dialog.Title>
          <button type="button" onClick={() => keep("agreed")(true)}>
            Agree
          </button>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
    <button type="button" onClick={() => keep("deleted")(true)}>
      Delete all
    </button>
  </>,
);
