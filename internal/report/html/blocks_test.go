package html

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const treeNames = "#tree button.name"

// pathsComparison compares synthetic operators of the given names and 100 µs each. Those whose name
// starts with slow take slowTime on the current side.
func pathsComparison(t testing.TB, names []string, slow string, slowTime float64) *result.Result {
	t.Helper()
	var sides [2][]*trace.Run
	for side := range sides {
		means := slices.Repeat([]float64{100}, len(names))
		for i, name := range names {
			if side == 1 && strings.HasPrefix(name, slow) {
				means[i] = slowTime
			}
		}
		run := summaries(means...)
		for i, name := range names {
			run.Rows[i].Name, run.Rows[i].Type = name, operatorTypes[i%2]
		}
		sides[side] = []*trace.Run{run}
	}
	return judge(t, sides[0], sides[1])
}

func transformer(t testing.TB) *result.Result {
	t.Helper()
	names := []string{"embed"}
	for layer := range 2 {
		for _, part := range []string{"attention/MatMul", "attention/Softmax", "mlp/Gemm", "mlp/Gelu"} {
			names = append(names, fmt.Sprintf("/layer.%d/%s", layer, part))
		}
	}
	return pathsComparison(t, names, "/layer.1/attention", 200)
}

func (b *tab) wantTree(want ...string) {
	b.t.Helper()
	if got := b.texts(treeNames); !slices.Equal(got, want) {
		b.t.Errorf("the tree lists %q, want %q", got, want)
	}
}

func TestBrowserTreeOfBlocks(t *testing.T) {
	b := open(t, comparisonPage(t, transformer(t)))
	b.wantTree("/layer.0", "/layer.1", "attention", "mlp", "embed")
	b.wantText("#tree tbody", "attention ▲ regressed +100% 200 µs 400 µs 36.4%")

	b.click(`#tree [title="/layer.1/mlp"]`)
	b.wantText("#detail h3", "/layer.1/mlp")
	b.wantText("#rows [aria-current]", "/layer.1/mlp block")
	b.wantText("#readout", "/layer.1/mlp Baseline 200 µs Current 200 µs")
	if frames := b.texts("#plot .selected"); len(frames) != 2 {
		t.Errorf("the timeline has %d frames, want one around the block on each side", len(frames))
	}
	b.wantText("#zoom-row:enabled", "Zoom")
	b.press(kb.ArrowRight + kb.ArrowRight + kb.ArrowDown)
	b.wantTree("/layer.0", "/layer.1", "attention", "mlp", "Gemm", "Gelu", "embed")
	b.wantText("#readout", "/layer.1/mlp/Gelu")
	b.press(strings.Repeat(kb.ArrowLeft, 4))
	b.wantTree("/layer.0", "/layer.1", "embed")
	b.wantText(":focus", "/layer.1")

	b.click("#tree .toggle")
	b.wantTree("/layer.0", "attention", "mlp", "/layer.1", "embed")
	b.click(`#rows [title="/layer.0/mlp/Gemm"]`)
	b.wantText("#tree [aria-current]", "Gemm")
	b.visitEveryRow()
}

func TestBrowserBlocksAreNotCountedTwice(t *testing.T) {
	b := open(t, comparisonPage(t, transformer(t)))
	b.wantText("#waterfall-operator", "Baseline total 900 µs", "Current total 1,100 µs")
	b.wantText("#by-type", "Conv 500 µs 600 µs", "Relu 400 µs 500 µs")
	b.wantText("#tiles", "Operators 9 ")
	b.wantText("#plot text", "900 µs", "1.100 ms")
}

func TestBrowserNoTreeWithoutBlocks(t *testing.T) {
	open(t, comparisonPage(t, pathsComparison(t, []string{"a", "b", "c"}, "b", 200))).wantHidden("#blocks, #blocks-link")
}

func TestBrowserLargeBlock(t *testing.T) {
	names := []string{"first"}
	for i := range 250 {
		names = append(names, fmt.Sprintf("/big/op%d", i))
	}
	b := open(t, comparisonPage(t, pathsComparison(t, names, "/big/op249", 900)))
	b.wantText("#tree tbody", "op249 ▲ regressed", "op98 ", "Show more (150 left)")
	b.click("#tree .more")
	b.wantText(":focus", "op99")
	b.wantText("#tree .more", "(50 left")
}

func TestBrowserHostileBlockNames(t *testing.T) {
	res := transformer(t)
	template := res.Rows[slices.IndexFunc(res.Rows, func(row *result.Row) bool { return row.Kind == trace.Block && row.Level == result.Fail })]
	add := func(name, parent string) {
		block := *template
		block.ID, block.Name, block.Block = "block:"+name, name, parent
		res.Rows = append(res.Rows, &block)
	}
	parent := "/layer.0"
	for _, name := range hostileNames {
		add(name, parent)
		parent = name
	}
	// An edited report may hold a block inside itself, or two of one name.
	add("loop", "loop")
	add("/layer.0", parent)

	page := comparisonPage(t, res)
	wantInert(t, page)
	b := open(t, page)
	b.wantText(treeNames, hostileNames[0], hostileNames[1], "__proto__", "constructor")
	b.visitEveryRow()
	b.wantNoMarkup()
	b.do(chromedp.EmulateViewport(380, 800))
	b.await(`document.documentElement.scrollWidth <= 380`)
}

func TestBrowserInspectionHasATree(t *testing.T) {
	b := open(t, inspectionPage(t, transformer(t).Current.Traces...))
	b.wantTree("/layer.0", "/layer.1", "embed")
	b.wantText("#tree", "Name Average Share", "/layer.1 600 µs 54.5%")
	b.wantText("#tiles", "Operators 9")
	b.visitEveryRow()
}
