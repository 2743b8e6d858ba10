import {
  AutoComplete,
  Button,
  Cascader,
  DatePicker,
  Dropdown,
  Form,
  Input,
  InputNumber,
  Modal,
  Rate,
  Select,
  Slider,
  Switch,
  Table,
  Tabs,
  Upload,
} from "antd";
import dayjs from "dayjs";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { colours, countries, fruits, options, orders, places } from "./data.js";
import { keep, keepFile, root } from "./state.js";

const columns = [
  { title: "Order", dataIndex: "name", width: 200 },
  { title: "Action", width: 200, render: ({ id }) => <Button onClick={() => keep("shipped")(id)}>Ship {id}</Button> },
];

function App() {
  const [open, setOpen] = useState(false);
  const show = (shown) => {
    setOpen(shown);
    keep("dialog")(shown);
  };
  const field = (label, control) => (
    <Form.Item label={label} name={label.toLowerCase()}>
      {control}
    </Form.Item>
  );
  return (
    <>
      <h1>Ant Design</h1>
      <Form labelCol={{ span: 4 }} style={{ width: 640 }} initialValues={{ volume: 20, quantity: 1 }}>
        {field("Fruit", <Select options={options(...fruits)} onChange={keep("fruit")} />)}
        {field("Country", <Select showSearch options={options(...countries)} onChange={keep("country")} />)}
        {field("Colours", <Select mode="multiple" options={options(...colours)} onChange={keep("colours")} />)}
        {field(
          "Destination",
          <AutoComplete
            showSearch={{ filterOption: true }}
            options={options(...countries)}
            onSelect={keep("destination")}
          />,
        )}
        {field("Place", <Cascader options={places} onChange={keep("place")} />)}
        {field(
          "Stay",
          <DatePicker.RangePicker
            defaultPickerValue={dayjs("2030-03-01")}
            onChange={(_, texts) => keep("stay")(texts)}
          />,
        )}
        {field("Volume", <Slider ariaLabelForHandle="Volume" onChange={keep("volume")} />)}
        {field("Quantity", <InputNumber min={1} max={10} onChange={keep("quantity")} />)}
        {field("Alerts", <Switch onChange={keep("alerts")} />)}
        {field("Stars", <Rate onChange={keep("stars")} />)}
      </Form>
      <Input.Search placeholder="Search password policies" style={{ width: 300 }} onSearch={keep("search")} />
      <Tabs
        onChange={keep("tab")}
        items={["Summary", "History"].map((key) => ({ key, label: key, children: `The ${key.toLowerCase()} pane` }))}
      />
      <Dropdown
        menu={{
          items: ["Rename", "Archive"].map((key) => ({ key, label: key })),
          onClick: ({ key }) => keep("menu")(key),
        }}
      >
        <Button>Actions</Button>
      </Dropdown>
      <Button onClick={() => show(true)}>Open terms</Button>
      <Button onClick={() => keep("deleted")(true)}>Delete all</Button>
      <Modal title="Terms" open={open} closable={false} footer={null} onCancel={() => show(false)}>
        <Button onClick={() => keep("agreed")(true)}>Agree</Button>
      </Modal>
      <Upload beforeUpload={(file) => keepFile("upload")(file).then(() => false)}>
        <Button>Attach</Button>
      </Upload>
      <Table virtual rowKey="id" pagination={false} scroll={{ x: 400, y: 400 }} columns={columns} dataSource={orders} />
    </>
  );
}

createRoot(root).render(<App />);
