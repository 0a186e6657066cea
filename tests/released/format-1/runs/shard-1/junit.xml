<?xml version='1.0' encoding='utf-8'?>
<testsuites tests="3" failures="0" errors="0" name="e2e" time="0.614">
  <testsuite name="verdicts" tests="3" failures="0" errors="0" skipped="2" time="0.165" timestamp="2026-12-25T22:27:24">
    <testcase name="passed-kept" classname="verdicts" time="0.094">
      <system-out>What: A line is kept.
Why: Lists must last.
[held] It is there.
Requirements: SHOP-CART-001</system-out>
    </testcase>
    <testcase name="known-numbered" classname="verdicts" time="0.071">
      <skipped message="known: Numbers come later." />
      <system-out>What: Lines are numbered.
Why: People refer to them.
[failed] It has a number.</system-out>
    </testcase>
    <testcase name="skipped-here" classname="verdicts" time="0.000">
      <skipped message="skipped: The corner shop has no such list." />
      <system-out>What: A list is long.
Why: Malls sell more.
[unjudged] It is long.</system-out>
    </testcase>
  </testsuite>
</testsuites>
