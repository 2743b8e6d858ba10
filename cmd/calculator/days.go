package main

import (
	"errors"
	"slices"
	"time"
)

type period struct {
	From     string   `json:"from"`
	To       string   `json:"to"`
	Holidays []string `json:"holidays"`
}

type count struct {
	Days        int `json:"days"`
	WorkingDays int `json:"workingDays"`
}

func countDays(args period) (total count, err error) {
	var dates []time.Time
	for _, text := range slices.Concat([]string{args.From, args.To}, args.Holidays) {
		date, err := time.Parse(time.DateOnly, text)
		if err != nil {
			return total, errors.New(text + " is not a date of the form YYYY-MM-DD")
		}
		dates = append(dates, date)
	}
	from, to, holidays := dates[0], dates[1], map[int64]bool{}
	if to.Before(from) {
		return total, errors.New("from is later than to")
	}
	for _, date := range dates[2:] {
		holidays[date.Unix()] = true
	}
	for day := from; !day.After(to); day = day.Add(24 * time.Hour) {
		total.Days++
		if day.Weekday() != time.Saturday && day.Weekday() != time.Sunday && !holidays[day.Unix()] {
			total.WorkingDays++
		}
	}
	return total, nil
}
