package html

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// waitLimit bounds every wait. It is long so that a busy machine does not fail the tests.
const waitLimit = 3 * time.Minute

// stopBrowser is set once a test has started the browser that all of them share.
var stopBrowser = func() {}

func TestMain(m *testing.M) {
	code := m.Run()
	stopBrowser()
	os.Exit(code)
}

func findBrowser() string {
	if path := os.Getenv("OPTRACE_BROWSER"); path != "" {
		return path
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

var startBrowser = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findBrowser()), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	// Chromium refuses to start as root with its sandbox on.
	options = append(options, chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ := chromedp.NewContext(allocator)
	stopBrowser = func() {
		_ = chromedp.Cancel(ctx) // release ends a browser that would not close
		release()
	}
	return ctx, chromedp.Do(ctx)
})

// tab is a page in the browser. Its test fails on any console message or network request.
type tab struct {
	t   testing.TB
	ctx context.Context

	mu       sync.Mutex
	problems []string
}

// open loads a page from a file, as from a downloaded artifact, and waits for its scripts.
func open(t testing.TB, page string) *tab {
	t.Helper()
	if findBrowser() == "" {
		const why = "no browser: put chromium on PATH or name one in OPTRACE_BROWSER"
		if os.Getenv("OPTRACE_REQUIRE_BROWSER") == "1" {
			t.Fatal(why)
		}
		t.Skip(why)
	}
	shared, err := startBrowser()
	if err != nil {
		t.Fatalf("starting the browser: %v", err)
	}
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	address := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()

	ctx, closeTab := chromedp.NewContext(shared)
	ctx, cancel := context.WithTimeout(ctx, waitLimit)
	b := &tab{t: t, ctx: ctx}
	t.Cleanup(func() {
		closeTab()
		cancel()
		if problems := b.seenProblems(); len(problems) > 0 {
			t.Errorf("the page had problems:\n%s", strings.Join(problems, "\n"))
		}
	})
	if err := chromedp.Listen(ctx, func(event any) { b.watch(event, address) }); err != nil {
		t.Fatal(err)
	}
	if _, err := chromedp.Call(ctx, performance.Enable, performance.EnableParams{}); err != nil {
		t.Fatal(err)
	}
	b.do(chromedp.EmulateViewport(1400, 900), chromedp.Navigate(address))
	b.await(`document.body.dataset.ready || !document.scripts.length`)
	return b
}

func (b *tab) watch(event any, own string) {
	var problem string
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		problem = "exception: " + e.ExceptionDetails.Exception.Description
	case *runtime.EventConsoleAPICalled:
		problem = fmt.Sprintf("console.%s", e.Type)
	case *log.EventEntryAdded:
		// Ignore the verbose level, at which the browser reports slow handlers on a slow machine.
		if e.Entry.Level != "verbose" {
			problem = "log: " + e.Entry.Text
		}
	case *network.EventRequestWillBeSent:
		if to := e.Request.URL; to != own && !strings.HasPrefix(to, "blob:") && !strings.HasPrefix(to, "data:") {
			problem = "request: " + to
		}
	}
	if problem != "" {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.problems = append(b.problems, problem)
	}
}

func (b *tab) seenProblems() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.problems)
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func evaluate[T any](b *tab, format string, args ...any) T {
	b.t.Helper()
	expression := fmt.Sprintf(format, args...)
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// until waits for a condition, and gives up early once the page has had a problem.
func (b *tab) until(what string, done func() bool) {
	b.t.Helper()
	for !done() {
		if b.ctx.Err() != nil || len(b.seenProblems()) > 0 {
			b.t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func (b *tab) await(condition string) {
	b.t.Helper()
	b.until(condition, func() bool { return evaluate[bool](b, "Boolean(%s)", condition) })
}

// texts returns the text of each visible element that a selector finds.
func (b *tab) texts(selector string) []string {
	b.t.Helper()
	return evaluate[[]string](b, `[...document.querySelectorAll(%q)].filter((n) => n.checkVisibility())
		.map((n) => (n.innerText ?? n.textContent).replace(/\s+/g, " ").trim())`, selector)
}

// wantText checks that the elements that a selector finds show each of the texts.
func (b *tab) wantText(selector string, wants ...string) {
	b.t.Helper()
	got := strings.Join(b.texts(selector), " ")
	for _, want := range wants {
		if !strings.Contains(got, want) {
			b.t.Errorf("%s shows %q, want %q in it", selector, got, want)
		}
	}
}

func (b *tab) wantHidden(selector string) {
	b.t.Helper()
	if got := b.texts(selector); len(got) > 0 {
		b.t.Errorf("%s should not show, but has %q", selector, got)
	}
}

func (b *tab) click(selector string) {
	b.t.Helper()
	at := evaluate[[2]float64](b, `{ const n = document.querySelector(%q); n.scrollIntoView({block: "center", inline: "center"});
		const r = n.getBoundingClientRect(); [r.x + r.width / 2, r.y + r.height / 2] }`, selector)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

// enter replaces a field's text by typing.
func (b *tab) enter(selector, text string) {
	b.t.Helper()
	evaluate[bool](b, `{ const n = document.querySelector(%q); n.focus(); n.select(); true }`, selector)
	b.press("\b" + text)
}

func (b *tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// tabTo presses the Tab key until the focus is on an element that a selector finds.
func (b *tab) tabTo(selector string) {
	b.t.Helper()
	for range 40 {
		if evaluate[bool](b, `document.activeElement.matches(%q)`, selector) {
			return
		}
		b.press(kb.Tab)
	}
	b.t.Fatalf("the Tab key does not reach %s", selector)
}

// choose picks the option whose text starts as given.
func (b *tab) choose(selector, option string) {
	b.t.Helper()
	evaluate[bool](b, `{ const n = document.querySelector(%q); n.value = [...n.options].find((o) => o.text.startsWith(%q)).value;
		n.dispatchEvent(new Event("change", {bubbles: true})) }`, selector, option)
}

// download clicks a button and returns the file that the browser then saves.
func (b *tab) download(button, name string) string {
	b.t.Helper()
	dir := b.t.TempDir()
	if _, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir}); err != nil {
		b.t.Fatal(err)
	}
	b.click(button)
	var content []byte
	b.until(name, func() bool {
		content, _ = os.ReadFile(filepath.Join(dir, name)) // it gets this name when it is complete
		return len(content) > 0
	})
	return string(content)
}
