package catalog

import (
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
)

const (
	// saturation and lengthBias are BM25's k1 and b.
	saturation = 1.2
	lengthBias = 0.5

	// What a word counts for, beside one in the description.
	nameWeight     = 2.5
	argumentWeight = 0.5
	// synonymWeight is what a synonym counts for, beside the word itself.
	synonymWeight = 0.5

	// maxText is how many bytes of a query or a description are read.
	maxText = 4096
)

// hit says how strongly a tool has one word of the query.
type hit struct {
	tool, word int
	weight     float64
}

// Rank returns the tools that best fit a query, best first, by BM25 over their
// names, descriptions and argument names. Ties keep the order of candidates.
// It keeps no index, since tools come and go, and calls yield between tools.
func Rank(candidates []*tools.Tool, query string, limit int, yield func()) []*tools.Tool {
	query = strings.TrimSpace(query)
	wanted, count := parseQuery(query)
	var hits []hit
	var total float64
	lengths := make([]float64, len(candidates))
	// toolsWith counts the tools that have each word of the query, or a synonym.
	toolsWith, weights := make([]float64, count), make([]float64, count)
	for i, tool := range candidates {
		yield()
		eachWeighted(tool, func(term string, weight float64) {
			lengths[i] += weight
			for _, sense := range wanted[term] {
				weights[sense.word] += weight * sense.weight
			}
		})
		total += lengths[i]
		for word, weight := range weights {
			if weight > 0 {
				hits = append(hits, hit{i, word, weight})
				toolsWith[word] += min(weight, 1)
			}
		}
		clear(weights)
	}

	size := float64(len(candidates))
	scores := make([]float64, len(candidates))
	for _, h := range hits {
		rarity := math.Log(1 + (size-toolsWith[h.word]+0.5)/(toolsWith[h.word]+0.5))
		damping := saturation * (1 - lengthBias + lengthBias*lengths[h.tool]*size/total)
		scores[h.tool] += rarity * h.weight / (h.weight + damping)
	}
	for i, tool := range candidates {
		switch {
		case query == "":
			scores[i] = 1
		case query == tool.Name:
			scores[i] = math.Inf(1)
		case strings.EqualFold(query, tool.Name), strings.EqualFold(query, tool.Label):
			scores[i] = math.MaxFloat64
		}
	}

	var best []*tools.Tool
	for len(best) < min(limit, len(candidates)) {
		top := slices.Index(scores, slices.Max(scores))
		if scores[top] == 0 {
			break
		}
		best, scores[top] = append(best, candidates[top]), 0
	}
	return best
}

// eachWeighted visits the terms of a tool, with the weight of the place that they are in.
func eachWeighted(tool *tools.Tool, visit func(term string, weight float64)) {
	read := func(text string, weight float64) {
		eachTerm(text, func(term string) { visit(term, weight) })
	}
	// The label has the letters that mapping a name for vendors drops.
	if tool.Label != "" {
		read(tool.Label, nameWeight)
	} else {
		read(tool.Name, nameWeight)
	}
	read(tool.Description, 1)
	gjson.GetBytes(tool.InputSchema, "properties").ForEach(func(name, _ gjson.Result) bool {
		read(name.Str, argumentWeight)
		return true
	})
}
