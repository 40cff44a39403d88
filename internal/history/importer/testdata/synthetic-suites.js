window.BENCHMARK_DATA = {
  "lastUpdate": 1767400000000,
  "entries": {
    "Runtime": [
      {
        "commit": {"author": {"name": "A"}, "id": "bbb", "message": "Fuse the stem\r\n\r\nIt saves a copy.", "timestamp": "2026-01-02T09:00:00+09:00", "url": "https://example.com/commit/bbb"},
        "date": 1767315600000,
        "tool": "go",
        "benches": [
          {"name": "Run", "value": 2500, "unit": "ns/op\t  64 B/op\t  2 allocs/op"},
          {"name": "Load", "value": 7000, "unit": "ns/op"},
          {"name": "Load", "value": 512, "unit": "B/op"},
          {"name": "Load", "value": 7100, "unit": "ns/op"},
          {"name": "Copy", "value": 80, "unit": "MB/s"}
        ]
      },
      {
        "commit": {"id": "ddd", "message": "Pad the input", "url": "file:///commit/ddd"},
        "date": 1767400000000,
        "tool": "go",
        "benches": [{"name": "Run", "value": 2600, "unit": "ns/op"}, {"name": "Load", "value": null, "unit": "ns/op"}]
      },
      {"commit": {"id": "bbb"}, "date": 1767400001000, "tool": "go", "benches": [{"name": "Run", "value": 1, "unit": "allocs/op"}]}
    ],
    "Quality": [
      {"commit": {"id": "aaa"}, "date": 1767200000000, "tool": "customBiggerIsBetter", "benches": [{"name": "top-1", "value": "0.76"}]},
      {"commit": {"id": "ccc"}, "date": 1767350000000, "tool": "customBiggerIsBetter", "benches": [{"name": "top-1", "value": 0.77}]}
    ]
  }
};
