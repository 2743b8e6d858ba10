package api_test

import (
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"tabkeel/wasm/llm/llmtest"
)

// allocations takes a workspace through a review, and gives the bytes that each step allocates.
// Every file, record and path that a step touches adds to them, and the machine's load does not.
func allocations(t *testing.T, count int) map[string]uint64 {
	files := map[string]string{}
	for i := range count {
		files[fmt.Sprintf("part%03d/file%04d.ts", i/25, i)] = fmt.Sprintf("// %04d jabberwocky\n", i) + strings.Repeat("export {};\n", 100)
	}
	p := newPage(t, files)
	p.do("create", "{}")
	allocated := map[string]uint64{}
	step := func(name string, run func() int64) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		done := run()
		runtime.ReadMemStats(&after)
		if allocated[name] = after.TotalAlloc - before.TotalAlloc; done != int64(count) {
			t.Fatalf("%s reached %d files of %d", name, done, count)
		}
	}
	step("searching", func() int64 { return p.call("search", `{"query":"jabberwocky"}`).Get("data.total").Int() })
	step("staging", func() (staged int64) {
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if p.call("edit", `{"path":"`+name+`","old_text":"jabberwocky","new_text":"bandersnatch"}`).Get("ok").Bool() {
				staged++
			}
		}
		return staged
	})
	step("listing", func() int64 { return p.do("changes.list", "{}").Get("#").Int() })
	step("searching staged files", func() int64 { return p.call("search", `{"query":"bandersnatch"}`).Get("data.total").Int() })
	step("accepting", func() int64 { return p.do("changes.accept", "{}").Get("applied.#").Int() })
	return allocated
}

func TestTenTimesTheFilesTakeTenTimesTheWork(t *testing.T) {
	// A collection empties the pools of buffers, and each processor has its own.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	aYearOn := time.Now().AddDate(1, 0, 0)
	synctest.Test(t, func(t *testing.T) {
		// On a clock that stands still no file is too new to be trusted, and nothing is read again for its age.
		time.Sleep(time.Until(aYearOn))
		allocations(t, 100) // What is made on first use is no part of either count.
		tenth, whole := allocations(t, 100), allocations(t, 1000)
		for step := range whole {
			// Maps and slices grow in jumps. Work for each pair of files would pass this by far.
			ratio := float64(whole[step]) / float64(tenth[step])
			if t.Logf("%s: %.2f", step, ratio); ratio > 12 {
				t.Errorf("%s allocates %.1f times as much", step, ratio)
			}
		}
	})
}

// They store the reply, the audit entry and the result, and read the queue.
func TestATurnThatReadsTakesFourTransactions(t *testing.T) {
	transactions := func(t *testing.T, turns int) int64 {
		p := newPage(t, nil)
		store := &failing{Store: p.Config.Records}
		p.Config.Records = store
		p.do("create", `{`+withModel+`,"tools":[{"id":1,"name":"look","annotations":{"readOnlyHint":true}}]}`)
		p.answers["execute"] = func(gjson.Result) string { return "1" }
		for i := range turns {
			p.model.Reply(llmtest.Reply{Calls: []llmtest.Call{{Name: "look", Arguments: fmt.Sprintf(`{"at":%d}`, i)}}})
		}
		p.chat("go", "done")
		count := store.count.Load()
		if audited := p.do("audit", "").Get(`#(outcome=="ok")#|#`).Int(); audited != int64(turns) {
			t.Errorf("%d of %d calls were audited", audited, turns)
		}
		return count
	}
	synctest.Test(t, func(t *testing.T) {
		if more := transactions(t, 12) - transactions(t, 2); more != 40 {
			t.Errorf("ten turns took %d transactions", more)
		}
	})
}
