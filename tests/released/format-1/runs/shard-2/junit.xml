<?xml version='1.0' encoding='utf-8'?>
<testsuites tests="3" failures="1" errors="0" name="e2e" time="0.587">
  <testsuite name="verdicts" tests="3" failures="1" errors="0" skipped="2" time="0.134" timestamp="2026-12-25T22:27:27">
    <testcase name="failed-sorted" classname="verdicts" time="0.134">
      <failure message="Milk is first. (did not hold within 50ms: expected a match for /^milk/, got &quot;tea\nmilk\n&quot;)" type="failed">Milk is first. (SHOP-CART-002)
did not hold within 50ms
expected a match for /^milk/, got "tea\nmilk\n"
At plans/verdicts.yaml:13:108  oracle: [{that: Milk is first., requirements: [SHOP-CART-002], within: 50ms, expect: [{file: list.txt, matches: ^milk}]}]
Evidence: verdicts/failed-sorted
Run again: e2e run --segment verdicts --case failed-sorted</failure>
      <system-out>What: Lines are sorted.
Why: Long lists are hard to read.
[failed] Milk is first.
Requirements: SHOP-CART-002</system-out>
    </testcase>
    <testcase name="manual-printed" classname="verdicts" time="0.000">
      <skipped message="manual: It needs a printer." />
      <system-out>What: A list is printed.
Why: People take it along.
[todo] It is legible.
Requirements: SHOP-CART-003</system-out>
    </testcase>
    <testcase name="todo-spoken" classname="verdicts" time="0.000">
      <skipped message="todo: it is still written in sentences" />
      <system-out>What: A list is read aloud.
Why: Hands are full.
[todo] It is heard.</system-out>
    </testcase>
  </testsuite>
</testsuites>
