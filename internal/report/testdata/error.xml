<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="optrace-gate" tests="1" failures="0" errors="1" skipped="0">
  <testsuite name="optrace-gate" tests="1" failures="0" errors="1" skipped="0">
    <testcase classname="optrace-gate.gate" name="comparison">
      <error message="duration &#34;12,5&#34; is not a number">traces/current.csv:41: duration &#34;12,5&#34; is not a number; export with a decimal point</error>
    </testcase>
    <system-out>Could not judge: duration &#34;12,5&#34; is not a number</system-out>
  </testsuite>
</testsuites>
