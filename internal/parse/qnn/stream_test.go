package qnn

import (
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
)

func TestTooManyNamesAreRefused(t *testing.T) {
	c := &csvReader{Table: table.New(source.Open("f", strings.NewReader("0,NODE,1,CYCLES,BACKEND,SUB-EVENT,a:OpId_1 (cycles)\n"), source.Options{})), interpret: providerEvent}
	c.stream = newStream(c.Scanner, "")
	c.stream.nameBytes = source.MaxNameBytes
	c.SeekHeader(isHeaderOrRow)
	c.findColumns()
	c.Next()
	if err := c.readRow(); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}
