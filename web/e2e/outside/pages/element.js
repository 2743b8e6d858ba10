import ElementPlus, { ElButton } from "element-plus";
import "element-plus/dist/index.css";
import { createApp, h, reactive } from "vue/dist/vue.esm-bundler.js";
import { colours, countries, fruits, options, orders, places } from "./data.js";
import { root } from "./state.js";

const state = reactive({ colours: [], volume: 20, quantity: 1, alerts: false, tab: "Summary", dialog: false });
window.state = state;

const ship = ({ rowData: { id } }) =>
  h(ElButton, { onClick: () => Object.assign(state, { shipped: id }) }, () => `Ship ${id}`);

createApp({
  setup: () => ({
    state,
    places,
    orders,
    fruits: options(...fruits),
    colours: options(...colours),
    countries: options(...countries),
    month: new Date(2030, 2),
    columns: [
      { key: "name", dataKey: "name", title: "Order", width: 200 },
      { key: "action", title: "Action", width: 200, cellRenderer: ship },
    ],
    suggest: (text, give) => give(options(...countries.filter((name) => name.includes(text)))),
    attach: async ({ raw }) => Object.assign(state, { upload: `${raw.name}: ${await raw.text()}` }),
  }),
  template: `
    <h1>Element Plus</h1>
    <el-form label-width="120" style="width: 640px" @submit.prevent>
      <el-form-item label="Fruit"><el-select v-model="state.fruit" :options="fruits" /></el-form-item>
      <el-form-item label="Country"><el-select v-model="state.country" filterable :options="countries" /></el-form-item>
      <el-form-item label="Colours"><el-select v-model="state.colours" multiple :options="colours" /></el-form-item>
      <el-form-item label="Destination">
        <el-autocomplete v-model="state.typed" :fetch-suggestions="suggest" @select="state.destination = $event.value" />
      </el-form-item>
      <el-form-item label="Place"><el-cascader v-model="state.place" :options="places" placeholder="Place" /></el-form-item>
      <el-form-item label="Stay">
        <el-date-picker v-model="state.stay" type="daterange" value-format="YYYY-MM-DD" :default-value="month"
          start-placeholder="Start date" end-placeholder="End date" />
      </el-form-item>
      <el-form-item label="Volume"><el-slider v-model="state.volume" aria-label="Volume" /></el-form-item>
      <el-form-item label="Quantity"><el-input-number v-model="state.quantity" :min="1" :max="10" /></el-form-item>
      <el-form-item label="Alerts"><el-switch v-model="state.alerts" /></el-form-item>
    </el-form>
    <el-tabs v-model="state.tab">
      <el-tab-pane name="Summary" label="Summary">The summary pane</el-tab-pane>
      <el-tab-pane name="History" label="History">The history pane</el-tab-pane>
    </el-tabs>
    <el-dropdown @command="state.menu = $event">
      <el-button>Actions</el-button>
      <template #dropdown>
        <el-dropdown-menu>
          <el-dropdown-item command="Rename">Rename</el-dropdown-item>
          <el-dropdown-item command="Archive">Archive</el-dropdown-item>
        </el-dropdown-menu>
      </template>
    </el-dropdown>
    <el-button @click="state.dialog = true">Open terms</el-button>
    <el-button @click="state.deleted = true">Delete all</el-button>
    <el-dialog v-model="state.dialog" title="Terms" :show-close="false" :close-on-click-modal="false">
      <el-button @click="state.agreed = true">Agree</el-button>
    </el-dialog>
    <el-upload :auto-upload="false" :on-change="attach"><el-button>Attach</el-button></el-upload>
    <el-table-v2 :columns="columns" :data="orders" :width="420" :height="400" />`,
})
  .use(ElementPlus)
  .mount(root);
