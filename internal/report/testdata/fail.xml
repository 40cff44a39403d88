<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="optrace-gate" tests="20" failures="6" errors="0" skipped="2">
  <testsuite name="optrace-gate" tests="20" failures="6" errors="0" skipped="2">
    <testcase classname="optrace-gate.total" name="Accelerator (execute) time" time="0.001161">
      <failure message="the whole model (Accelerator (execute) time) is 11.6% slower (+121 µs); interval +10.4 to +13.0%; 1.040 ± 0.008 ms (n=27) → 1.161 ± 0.009 ms (n=27)">the whole model (Accelerator (execute) time) is 11.6% slower (+121 µs); interval +10.4 to +13.0%; 1.040 ± 0.008 ms (n=27) → 1.161 ± 0.009 ms (n=27)&#xA;it is over its 10% threshold, by more than the noise</failure>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/stem/Conv" time="0.000259">
      <failure message="/stem/Conv is 31.0% slower (+61.3 µs); interval +29.8 to +32.4%, judged in cycles; 197.9 ± 1.6 µs (n=27) → 259.2 ± 2.1 µs (n=27)">/stem/Conv is 31.0% slower (+61.3 µs); interval +29.8 to +32.4%, judged in cycles; 197.9 ± 1.6 µs (n=27) → 259.2 ± 2.1 µs (n=27)&#xA;it is over its 10% threshold, by more than the noise</failure>
    </testcase>
    <testcase classname="optrace-gate.type" name="Conv" time="0.000363">
      <failure message="operator type Conv is 20.6% slower (+62 µs); interval +19.4 to +22.0%, judged in cycles; 301.0 ± 2.4 µs (n=27) → 363.0 ± 2.9 µs (n=27)">operator type Conv is 20.6% slower (+62 µs); interval +19.4 to +22.0%, judged in cycles; 301.0 ± 2.4 µs (n=27) → 363.0 ± 2.9 µs (n=27)&#xA;it is over its 10% threshold, by more than the noise</failure>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/encoder/layers.10/self_attention/query_projection/MatMul" time="0.000120">
      <failure message="/encoder/layers.10/self_attention/query_projection/MatMul is 36.4% slower (+32 µs); interval +35.2 to +37.8%, judged in cycles; 88.0 ± 0.7 µs (n=27) → 120.0 ± 1.0 µs (n=27)">/encoder/layers.10/self_attention/query_projection/MatMul is 36.4% slower (+32 µs); interval +35.2 to +37.8%, judged in cycles; 88.0 ± 0.7 µs (n=27) → 120.0 ± 1.0 µs (n=27)&#xA;it is over its 10% threshold, by more than the noise</failure>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/encoder/layers.11/self_attention/query_projection/MatMul" time="0.000110">
      <failure message="/encoder/layers.11/self_attention/query_projection/MatMul is 25.0% slower (+22 µs); interval +23.8 to +26.4%, judged in cycles; 88.0 ± 0.7 µs (n=27) → 110.0 ± 0.9 µs (n=27)">/encoder/layers.11/self_attention/query_projection/MatMul is 25.0% slower (+22 µs); interval +23.8 to +26.4%, judged in cycles; 88.0 ± 0.7 µs (n=27) → 110.0 ± 0.9 µs (n=27)&#xA;it is over its 10% threshold, by more than the noise</failure>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/head/Softmax" time="0.000047">
      <system-out>Warning: /head/Softmax may be 17.5% slower (+7 µs); interval +16.3 to +18.9%, judged in cycles; 40.00 ± 0.32 µs (n=27) → 47.00 ± 0.38 µs (n=27); unsure: needs 3 more runs a side</system-out>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/head/Add" time="0.000063">
      <system-out>Warning: /head/Add is noisier (spread ×6.2); interval +2.1 to +4.7%, judged in cycles; 61.00 ± 0.49 µs (n=27) → 63.00 ± 9.50 µs (n=27); noisier: spread ×6.2</system-out>
    </testcase>
    <testcase classname="optrace-gate.metric" name="RPC (execute) time" time="0.002600">
      <system-out>RPC (execute) time is 30.0% slower (+600 µs); interval +28.8 to +31.4%; 2.000 ± 0.016 ms (n=27) → 2.600 ± 0.021 ms (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.metric" name="QNN (execute) time" time="0.003260">
      <system-out>QNN (execute) time moved by +4.5% (+140 µs); interval +3.3 to +5.9%; 3.120 ± 0.025 ms (n=27) → 3.260 ± 0.026 ms (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/neck/Transpose" time="0.000014">
      <system-out>/neck/Transpose is new (+14 µs); absent → 14.00 ± 0.11 µs (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/neck/Reshape">
      <skipped message="removed"></skipped>
      <system-out>/neck/Reshape was removed (-2.5 µs); 2.500 ± 0.020 µs (n=27) → absent</system-out>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/head/Gemm" time="0.000401">
      <system-out>/head/Gemm moved by +0.2% (+1 µs); interval -1.0 to +1.6%, judged in cycles; 400.0 ± 3.2 µs (n=27) → 401.0 ± 3.2 µs (n=27); was /classifier/Gemm</system-out>
    </testcase>
    <testcase classname="optrace-gate.operator" name="gelu" time="0.000020">
      <system-out>gelu is unchanged; interval -1.2 to +1.4%; 20.00 ± 0.16 µs (n=27) → 20.00 ± 0.16 µs (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.operator" name="gelu#2" time="0.000021">
      <system-out>gelu (2) is unchanged; interval -1.2 to +1.4%; 21.00 ± 0.17 µs (n=27) → 21.00 ± 0.17 µs (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/neck/Slice" time="0.000003">
      <skipped message="ignored"></skipped>
      <system-out>/neck/Slice is 200% slower (+2 µs); interval +199 to +201%; 1.000 ± 0.008 µs (n=27) → 3.000 ± 0.024 µs (n=27); ignored</system-out>
    </testcase>
    <testcase classname="optrace-gate.operator" name="/stem/Pool" time="0.000030">
      <system-out>/stem/Pool is 40.0% faster (-20 µs); interval -41.2 to -38.6%, judged in cycles; 50.00 ± 0.40 µs (n=27) → 30.00 ± 0.24 µs (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.type" name="Gemm" time="0.000401">
      <system-out>operator type Gemm moved by +0.2% (+1 µs); interval -1.0 to +1.6%; 400.0 ± 3.2 µs (n=27) → 401.0 ± 3.2 µs (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.kernel" name="sgemm_128x64" time="0.000311">
      <system-out>kernel sgemm_128x64 moved by +0.3% (+1 µs); interval -0.9 to +1.7%; 310.0 ± 2.5 µs (n=27) → 311.0 ± 2.5 µs (n=27)</system-out>
    </testcase>
    <testcase classname="optrace-gate.finding" name="fallback">
      <failure message="/neck/Resize moved from the NPU to the CPU">/neck/Resize moved from the NPU to the CPU</failure>
    </testcase>
    <testcase classname="optrace-gate.finding" name="setup">
      <system-out>HVX threads went from 4 to 6</system-out>
    </testcase>
    <system-out>Failed: /stem/Conv is 31.0% slower (+61.3 µs), and 2 more operators fail&#xA;look at what changed in `/stem/Conv`, which adds the most time&#xA;record 3 more runs a side to settle the unsure row</system-out>
  </testsuite>
</testsuites>
