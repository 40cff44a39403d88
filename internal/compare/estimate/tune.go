package estimate

import (
	"os"
	"strconv"
	"strings"
)

var tuned = func() map[string]float64 {
	m := map[string]float64{}
	for _, kv := range strings.Fields(os.Getenv("TUNE")) {
		k, v, _ := strings.Cut(kv, "=")
		m[k], _ = strconv.ParseFloat(v, 64)
	}
	return m
}()

func tune(name string, v float64) float64 {
	if x, ok := tuned[name]; ok {
		return x
	}
	return v
}

var Tune = tune

func (v View) Dump(c Critical) []any {
	if v.test == nil {
		return []any{0, 0, 0, false}
	}
	return []any{v.test.Error(), c(v.df), v.df, v.test.Exceeds(0, c(v.df))}
}
