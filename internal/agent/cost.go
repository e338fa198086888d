package agent

import "github.com/anthropics/anthropic-sdk-go/v2"

// Price is dollars for a million tokens.
type Price struct {
	Input, Output float64
	// LongPromptFactor, if set, multiplies both for a prompt of over longPrompt tokens.
	LongPromptFactor float64
}

const (
	longPrompt       = 100_000
	cacheWriteFactor = 1.25
	cacheReadFactor  = 0.1
)

// Prices are Anthropic's list prices of January 2027.
var Prices = map[string]*Price{
	"claude-haiku-5-5":          {Input: 0.10, Output: 0.50, LongPromptFactor: 5},
	"claude-haiku-4-5":          {Input: 1, Output: 5},
	"claude-haiku-4-5-20251001": {Input: 1, Output: 5},
	"claude-sonnet-5-6":         {Input: 2, Output: 10},
	"claude-sonnet-5-5":         {Input: 2, Output: 10},
	"claude-sonnet-4-6":         {Input: 3, Output: 15},
	"claude-opus-5-6":           {Input: 4, Output: 20},
	"claude-opus-5-5":           {Input: 4, Output: 20},
	"claude-fable-5-2":          {Input: 8, Output: 40},
}

func (p *Price) of(u anthropic.Usage) float64 {
	input := float64(u.InputTokens) + cacheWriteFactor*float64(u.CacheCreationInputTokens) + cacheReadFactor*float64(u.CacheReadInputTokens)
	dollars := (input*p.Input + float64(u.OutputTokens)*p.Output) / 1e6
	if p.LongPromptFactor > 0 && promptTokens(u) > longPrompt {
		return dollars * p.LongPromptFactor
	}
	return dollars
}

// promptTokens is the whole prompt; the API's own input count leaves out what was cached.
func promptTokens(u anthropic.Usage) int64 {
	return u.InputTokens + u.CacheCreationInputTokens + u.CacheReadInputTokens
}

// Usage adds up a run's turns.
type Usage struct {
	// Input includes the tokens that were written to the cache or read from it.
	Input      int64 `json:"input"`
	CacheWrite int64 `json:"cache_write"`
	CacheRead  int64 `json:"cache_read"`
	Output     int64 `json:"output"`
	// Dollars means nothing when the price is not known.
	Dollars float64 `json:"-"`
}

func (total *Usage) add(u anthropic.Usage, price *Price) {
	total.Input += promptTokens(u)
	total.CacheWrite += u.CacheCreationInputTokens
	total.CacheRead += u.CacheReadInputTokens
	total.Output += u.OutputTokens
	if price != nil {
		total.Dollars += price.of(u)
	}
}
