import { Button, Checkbox, Form, Input, InputNumber, Radio, Select } from "antd";
import { createRoot } from "react-dom/client";
import { options } from "./data.js";
import { keep, root } from "./state.js";

createRoot(root).render(
  <Form labelCol={{ span: 4 }} style={{ width: 640 }} onFinish={keep("sent")}>
    <h1>New customer</h1>
    <Form.Item label="Name" name="name" rules={[{ required: true, message: "Give a name" }]}>
      <Input />
    </Form.Item>
    <Form.Item label="Email" name="email" rules={[{ type: "email", message: "That is no address" }]}>
      <Input />
    </Form.Item>
    <Form.Item label="Company" name="company">
      <Input />
    </Form.Item>
    <Form.Item label="Seats" name="seats">
      <InputNumber min={1} />
    </Form.Item>
    <Form.Item label="Notes" name="notes">
      <Input.TextArea />
    </Form.Item>
    <Form.Item label="Plan" name="plan">
      <Select options={options("Free", "Team", "Enterprise")} />
    </Form.Item>
    <Form.Item label="Billing" name="billing">
      <Radio.Group options={["Monthly", "Yearly"]} />
    </Form.Item>
    <Form.Item name="news" valuePropName="checked">
      <Checkbox>Newsletter</Checkbox>
    </Form.Item>
    <Button htmlType="submit">Create</Button>
  </Form>,
);
