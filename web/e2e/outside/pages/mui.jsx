import {
  Autocomplete,
  Button,
  Dialog,
  DialogTitle,
  FormControlLabel,
  Menu,
  MenuItem,
  Slider,
  Stack,
  Switch,
  Tab,
  Tabs,
  TextField,
} from "@mui/material";
import { DatePicker, LocalizationProvider } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import dayjs from "dayjs";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { colours, countries, fruits } from "./data.js";
import { keep, keepFile, root } from "./state.js";

const items = (names, chosen) =>
  names.map((name) => (
    <MenuItem key={name} value={name} onClick={() => chosen?.(name)}>
      {name}
    </MenuItem>
  ));

function useKept(name, first) {
  const [value, set] = useState(first);
  return [
    value,
    (next) => {
      set(next);
      keep(name)(next);
    },
  ];
}

function App() {
  const [fruit, setFruit] = useKept("fruit", "");
  const [chosen, setChosen] = useKept("colours", []);
  const [tab, setTab] = useKept("tab", "Summary");
  const [open, show] = useKept("dialog", false);
  const [anchor, setAnchor] = useState(null);
  return (
    <Stack spacing={2} sx={{ width: 480 }}>
      <h1>MUI</h1>
      <TextField select label="Fruit" value={fruit} onChange={({ target }) => setFruit(target.value)}>
        {items(fruits)}
      </TextField>
      <TextField
        select
        label="Colours"
        slotProps={{ select: { multiple: true } }}
        value={chosen}
        onChange={({ target }) => setChosen(target.value)}
      >
        {items(colours)}
      </TextField>
      <Autocomplete
        options={countries}
        onChange={(_, value) => keep("country")(value)}
        renderInput={(props) => <TextField {...props} label="Country" />}
      />
      <LocalizationProvider dateAdapter={AdapterDayjs}>
        <DatePicker
          label="Arrival"
          referenceDate={dayjs("2030-03-01")}
          onChange={(day) => keep("arrival")(day?.format("YYYY-MM-DD"))}
        />
      </LocalizationProvider>
      <Slider aria-label="Volume" defaultValue={20} onChangeCommitted={(_, value) => keep("volume")(value)} />
      <FormControlLabel label="Alerts" control={<Switch onChange={(_, on) => keep("alerts")(on)} />} />
      <Tabs value={tab} onChange={(_, value) => setTab(value)}>
        <Tab value="Summary" label="Summary" />
        <Tab value="History" label="History" />
      </Tabs>
      <p>The {tab.toLowerCase()} pane</p>
      <Button onClick={({ currentTarget }) => setAnchor(currentTarget)}>Actions</Button>
      <Menu anchorEl={anchor} open={Boolean(anchor)} onClose={() => setAnchor(null)}>
        {items(["Rename", "Archive"], (name) => {
          keep("menu")(name);
          setAnchor(null);
        })}
      </Menu>
      <Button onClick={() => show(true)}>Open terms</Button>
      <Button onClick={() => keep("deleted")(true)}>Delete all</Button>
      <Dialog open={open} onClose={() => show(false)}>
        <DialogTitle>Terms</DialogTitle>
        <Button onClick={() => keep("agreed")(true)}>Agree</Button>
      </Dialog>
      <Button component="label">
        Attach
        <input type="file" hidden onChange={({ target }) => keepFile("upload")(target.files[0])} />
      </Button>
    </Stack>
  );
}

createRoot(root).render(<App />);
