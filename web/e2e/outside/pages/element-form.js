import ElementPlus from "element-plus";
import "element-plus/dist/index.css";
import { createApp, reactive, ref } from "vue/dist/vue.esm-bundler.js";
import { options } from "./data.js";
import { keep, root } from "./state.js";

const form = ref();
const values = reactive({});
const rules = {
  name: { required: true, message: "Give a name", trigger: "blur" },
  email: { type: "email", message: "That is no address", trigger: "blur" },
};
const send = () => form.value.validate((valid) => void (valid && keep("sent")({ ...values })));

createApp({
  setup: () => ({ form, values, rules, send, plans: options("Free", "Team", "Enterprise") }),
  template: `
    <h1>New customer</h1>
    <el-form ref="form" :model="values" :rules="rules" label-width="120" style="width: 640px" @submit.prevent="send">
      <el-form-item label="Name" prop="name"><el-input v-model="values.name" /></el-form-item>
      <el-form-item label="Email" prop="email"><el-input v-model="values.email" /></el-form-item>
      <el-form-item label="Company"><el-input v-model="values.company" /></el-form-item>
      <el-form-item label="Seats"><el-input-number v-model="values.seats" :min="1" /></el-form-item>
      <el-form-item label="Notes"><el-input v-model="values.notes" type="textarea" /></el-form-item>
      <el-form-item label="Plan"><el-select v-model="values.plan" :options="plans" /></el-form-item>
      <el-form-item label="Billing">
        <el-radio-group v-model="values.billing">
          <el-radio value="Monthly">Monthly</el-radio>
          <el-radio value="Yearly">Yearly</el-radio>
        </el-radio-group>
      </el-form-item>
      <el-form-item><el-checkbox v-model="values.news">Newsletter</el-checkbox></el-form-item>
      <el-button native-type="submit">Create</el-button>
    </el-form>`,
})
  .use(ElementPlus)
  .mount(root);
