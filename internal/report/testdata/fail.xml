<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="optrace-gate" tests="28" failures="8" errors="0" skipped="2">
  <testsuite name="optrace-gate" tests="28" failures="8" errors="0" skipped="2">
    <testcase classname="optrace-gate.total" name="Accelerator (execute) time" time="0.001162">
      <failure message="the whole model (Accelerator (execute) time) is 11.8% slower (+123 µs); interval +9.6 to +14.1%; 1.039 ± 0.009 ms (n=27) → 1.162 ± 0.008 ms (n=27)">the whole model (Accelerator (execute) time) is 11.8% slower (+123 µs); interval +9.6 to +14.1%; 1.039 ± 0.009 ms (n=27) → 1.162 ± 0.008 ms (n=27)&#xA;Its mean, without spikes, is worse by more than the 10% threshold and beyond the noise.</failure>
    </testcase>
    <testcase classname="optrace-gate.block" name="/encoder" time="0.000230">
      <failure message="block /encoder is 30.8% slower (+54.2 µs); interval +26.4 to +35.3%, judged in cycles; 175.9 ± 1.1 µs (n=27) → 230.1 ± 1.2 µs (n=27)">block /encoder is 30.8% slower (+54.2 µs); interval +26.4 to +35.3%, judged in cycles; 175.9 ± 1.1 µs (n=27) → 230.1 ± 1.2 µs (n=27)&#xA;Its mean, without spikes, is worse by more than the 10% threshold and beyond the noise.</failure>
    </testcase>
    <testcase classname="optrace-gate.block" name="/stem" time="0.000289">
      <failure message="block /stem is 16.8% slower (+41.6 µs); interval +13.8 to +19.8%, judged in cycles; 247.7 ± 1.6 µs (n=27) → 289.2 ± 2.3 µs (n=27)">block /stem is 16.8% slower (+41.6 µs); interval +13.8 to +19.8%, judged in cycles; 247.7 ± 1.6 µs (n=27) → 289.2 ± 2.3 µs (n=27)&#xA;Its mean, without spikes, is worse by more than the 10% threshold and beyond the noise.</failure>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/stem/Conv" time="0.000259">
      <failure message="/stem/Conv is 31.1% slower (+61.6 µs); interval +27.3 to +35.1%, judged in cycles; 197.7 ± 1.6 µs (n=27) → 259.3 ± 2.4 µs (n=27)">/stem/Conv is 31.1% slower (+61.6 µs); interval +27.3 to +35.1%, judged in cycles; 197.7 ± 1.6 µs (n=27) → 259.3 ± 2.4 µs (n=27)&#xA;Its mean, without spikes, is worse by more than the 10% threshold and beyond the noise.</failure>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/encoder/layers.10/self_attention/query_projection/MatMul" time="0.000120">
      <failure message="/encoder/layers.10/self_attention/query_projection/MatMul is 36.7% slower (+32.2 µs); interval +31.0 to +42.5%, judged in cycles; 87.9 ± 0.8 µs (n=27) → 120.1 ± 0.9 µs (n=27)">/encoder/layers.10/self_attention/query_projection/MatMul is 36.7% slower (+32.2 µs); interval +31.0 to +42.5%, judged in cycles; 87.9 ± 0.8 µs (n=27) → 120.1 ± 0.9 µs (n=27)&#xA;Its mean, without spikes, is worse by more than the 10% threshold and beyond the noise.</failure>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/encoder/layers.11/self_attention/query_projection/MatMul" time="0.000110">
      <failure message="/encoder/layers.11/self_attention/query_projection/MatMul is 24.9% slower (+21.9 µs); interval +20.0 to +30.1%, judged in cycles; 88.0 ± 0.8 µs (n=27) → 110.0 ± 1.0 µs (n=27)">/encoder/layers.11/self_attention/query_projection/MatMul is 24.9% slower (+21.9 µs); interval +20.0 to +30.1%, judged in cycles; 88.0 ± 0.8 µs (n=27) → 110.0 ± 1.0 µs (n=27)&#xA;Its mean, without spikes, is worse by more than the 10% threshold and beyond the noise.</failure>
    </testcase>
    <testcase classname="optrace-gate.type" name="Conv" time="0.000363">
      <failure message="operator type Conv is 20.7% slower (+62.4 µs); interval +17.9 to +23.6%, judged in cycles; 300.8 ± 1.6 µs (n=27) → 363.2 ± 2.8 µs (n=27)">operator type Conv is 20.7% slower (+62.4 µs); interval +17.9 to +23.6%, judged in cycles; 300.8 ± 1.6 µs (n=27) → 363.2 ± 2.8 µs (n=27)&#xA;Its mean, without spikes, is worse by more than the 10% threshold and beyond the noise.</failure>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/head/Softmax" time="0.000051">
      <system-out>Warning: /head/Softmax may be 30.3% slower (+11.8 µs); interval -3.2 to +75.4%, judged in cycles; 38.97 ± 3.03 µs (n=27) → 50.79 ± 4.44 µs (n=27); unsure: needs 2 more runs a side&#xA;Its mean, without spikes, is over the 10% threshold, but noise could explain that.</system-out>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/head/Add" time="0.000062">
      <system-out>Warning: /head/Add is noisier (spread ×8.3); interval -3.6 to +4.6%, judged in cycles; 60.83 ± 0.53 µs (n=27) → 61.07 ± 4.16 µs (n=27); noisier: spread ×8.3&#xA;Its mean, without spikes, is within the 10% threshold. Its spread is 8.3 times what it was.</system-out>
    </testcase>
    <testcase classname="optrace-gate.metric" name="RPC (execute) time" time="0.002598">
      <system-out>RPC (execute) time is 29.8% slower (+596 µs); interval +26.4 to +33.3%; 2.000 ± 0.016 ms (n=27) → 2.596 ± 0.020 ms (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.block" name="/head" time="0.000414">
      <system-out>block /head moved by +3.4% (+13.6 µs); interval -0.3 to +7.3%, judged in cycles; 399.6 ± 3.5 µs (n=27) → 413.2 ± 5.8 µs (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.block" name="/neck" time="0.000127">
      <system-out>block /neck moved by +0.7% (+834 ns); interval -2.2 to +3.8%, judged in cycles; mean, without spikes: 112.0 µs (n=27) → 112.9 µs (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/neck/Transpose" time="0.000014">
      <system-out>/neck/Transpose is new (+14 µs); absent → 14.01 ± 0.10 µs (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/neck/Slice" time="0.000003">
      <skipped message="ignored"></skipped>
      <system-out>/neck/Slice has no change to judge; 0.999 ± 0.008 µs (n=27) → 3.003 ± 0.023 µs (n=27); ignored</system-out>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/head/Gemm" time="0.000301">
      <system-out>/head/Gemm moved by +0.4% (+1.07 µs); interval -3.0 to +3.8%, judged in cycles; 299.6 ± 3.1 µs (n=27) → 300.6 ± 2.3 µs (n=27); was /classifier/Gemm</system-out>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/neck/Conv" time="0.000104">
      <system-out>/neck/Conv moved by +0.8% (+841 ns); interval -1.6 to +3.3%, judged in cycles; 103.0 ± 0.8 µs (n=27) → 103.9 ± 0.8 µs (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.operator" name="gelu" time="0.000020">
      <system-out>gelu moved by +0.2% (+46 ns); interval -2.9 to +3.5%, judged in cycles; 19.94 ± 0.14 µs (n=27) → 19.99 ± 0.17 µs (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.operator" name="gelu#2" time="0.000021">
      <system-out>gelu (2) moved by +0.2% (+31.5 ns); interval -3.6 to +4.0%, judged in cycles; 20.98 ± 0.17 µs (n=27) → 21.01 ± 0.19 µs (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/neck/Resize" time="0.000009">
      <system-out>/neck/Resize is unchanged; interval -1.9 to +1.9%, judged in cycles; 8.989 ± 0.075 µs (n=27) → 8.987 ± 0.078 µs (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/neck/Reshape">
      <skipped message="removed"></skipped>
      <system-out>/neck/Reshape was removed (-2.5 µs); 2.505 ± 0.018 µs (n=27) → absent</system-out>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/stem/Pool" time="0.000030">
      <system-out>/stem/Pool is 40.0% faster (-20 µs); interval -42.0 to -38.0%, judged in cycles; 49.98 ± 0.34 µs (n=27) → 29.97 ± 0.26 µs (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.kernel" name="sgemm_128x64" time="0.000310">
      <system-out>kernel sgemm_128x64 moved by -0.2% (-609 ns); interval -2.8 to +2.5%; 310.0 ± 2.8 µs (n=27) → 309.4 ± 2.2 µs (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.type" name="Gemm" time="0.000301">
      <system-out>operator type Gemm moved by +0.4% (+1.07 µs); interval -3.7 to +4.5%, judged in cycles; 299.6 ± 3.1 µs (n=27) → 300.6 ± 2.3 µs (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.type" name="Erf" time="0.000041">
      <system-out>operator type Erf moved by +0.2% (+79 ns); interval -2.1 to +2.5%, judged in cycles; 40.93 ± 0.24 µs (n=27) → 41.01 ± 0.27 µs (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.metric" name="QNN (execute) time" time="0.003260">
      <system-out>QNN (execute) time moved by +4.7% (+146 µs); interval +1.9 to +7.6%; 3.113 ± 0.023 ms (n=27) → 3.258 ± 0.019 ms (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.finding" name="fallback">
      <failure message="1 operator moved from the accelerator to the CPU: /neck/Resize. Check why the accelerator refuses that type, shape or precision.">1 operator moved from the accelerator to the CPU: /neck/Resize. Check why the accelerator refuses that type, shape or precision.</failure>
    </testcase>
    <testcase classname="optrace-gate.finding" name="conversions">
      <system-out>Warning: New transposes, casts or quantize steps take 1.3% of the model: /neck/Transpose. Look for a changed layout or precision beside them.</system-out>
    </testcase>
    <testcase classname="optrace-gate.finding" name="setup">
      <system-out>Warning: The two sides were set up differently: HVX threads 4 in the baseline and 6 now. A difference may come from that and not from the model.</system-out>
    </testcase>
    <system-out>Failed: /stem/Conv is 31.1% slower (+61.6 µs), and 1 block fails&#xA;Look at what changed in `/stem/Conv` and `/encoder`.</system-out>
  </testsuite>
</testsuites>
