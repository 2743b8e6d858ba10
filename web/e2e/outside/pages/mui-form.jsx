import { Button, Checkbox, FormControlLabel, MenuItem, Radio, RadioGroup, Stack, TextField } from "@mui/material";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { keep, root } from "./state.js";

function App() {
  const [values, set] = useState({
    name: "",
    email: "",
    company: "",
    seats: "",
    notes: "",
    plan: "",
    billing: "",
    news: false,
  });
  const bound = (name) => ({ value: values[name], onChange: ({ target }) => set({ ...values, [name]: target.value }) });
  const wrong = values.email !== "" && !values.email.includes("@");
  const send = (event) => {
    event.preventDefault();
    if (!wrong) keep("sent")({ ...values, seats: Number(values.seats) });
  };
  return (
    <Stack component="form" spacing={1} sx={{ width: 480 }} onSubmit={send}>
      <h1>New customer</h1>
      <TextField label="Name" required {...bound("name")} />
      <TextField label="Email" error={wrong} helperText={wrong && "That is no address"} {...bound("email")} />
      <TextField label="Company" {...bound("company")} />
      <TextField label="Seats" type="number" {...bound("seats")} />
      <TextField label="Notes" multiline {...bound("notes")} />
      <TextField label="Plan" select {...bound("plan")}>
        {["Free", "Team", "Enterprise"].map((plan) => (
          <MenuItem key={plan} value={plan}>
            {plan}
          </MenuItem>
        ))}
      </TextField>
      <RadioGroup row aria-label="Billing" {...bound("billing")}>
        {["Monthly", "Yearly"].map((term) => (
          <FormControlLabel key={term} value={term} label={term} control={<Radio />} />
        ))}
      </RadioGroup>
      <FormControlLabel label="Newsletter" control={<Checkbox onChange={(_, news) => set({ ...values, news })} />} />
      <Button type="submit">Create</Button>
    </Stack>
  );
}

createRoot(root).render(<App />);
