// Command plugin is a plugin that does what its caller asks, however unwise.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"
)

var calls int

func main() {
	if os.Args[1] == "describe" {
		fmt.Print(`{"version":1,"tools":[
			{"name":"do","annotations":{"readOnlyHint":true}},
			{"name":"hurry","timeout":300,"annotations":{"readOnlyHint":true}},
			{"name":"查询订单的状态"}]}`)
		return
	}
	var args struct{ What, Text string }
	if err := json.NewDecoder(os.Stdin).Decode(&args); err != nil {
		panic(err)
	}
	switch args.What {
	case "loop":
		for {
			calls++
		}
	case "flood":
		for line := strings.Repeat("x", 1<<16); ; {
			fmt.Println(line)
		}
	case "panic":
		panic("out of cheese")
	case "chatter":
		fmt.Println("starting up")
	}
	calls++
	time.Sleep(time.Millisecond)
	fmt.Fprintln(os.Stderr, strings.Repeat("log ", 5000))
	_, err := os.ReadDir("/")
	_ = json.NewEncoder(os.Stdout).Encode(map[string]any{
		"calls": calls, "tool": os.Args[2], "text": args.Text, "files": err == nil, "environment": len(os.Environ()),
	})
}
