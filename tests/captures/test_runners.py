"""A digest names every failure once, and keeps the runner's totals. Layouts are from real runs."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ctxd.captures.formats.log import read_log

CASES = range(100, 400)


def mocha(failing):
    lines = ["", "  cart"]
    for n in CASES:
        lines.append(f"    {failing.index(n) + 1}) case_{n}" if n in failing else f"    ✔ case_{n}")
    totals = [f"{300 - len(failing)} passing (16ms)", f"{len(failing)} failing"]
    lines += ["", *(f"  {total}" for total in totals), ""]
    for at, n in enumerate(failing, 1):
        lines += [f"  {at}) cart", f"       case_{n}:", ""]
        lines += ["      AssertionError [ERR_ASSERTION]: the cause", "+ actual - expected", ""]
        lines += ["      at Context.<anonymous> (a.spec.js:2:75)", ""]
    return lines, totals


def vitest(failing):
    lines = [" RUN  v4.1.12 /shop", "", f" ❯ a.test.js (300 tests | {len(failing)} failed) 18ms"]
    lines += [f"     {'×' if n in failing else '✓'} case_{n} {n % 7}ms" for n in CASES]
    lines += ["", f"⎯⎯⎯⎯⎯⎯⎯ Failed Tests {len(failing)} ⎯⎯⎯⎯⎯⎯⎯", ""]
    for n in failing:
        lines += [f" FAIL  a.test.js > cart > case_{n}", "AssertionError: the cause", ""]
        lines += ["- Expected", "+ Received", " ❯ a.test.js:2:78", "", "⎯" * 24 + "[1/5]⎯", ""]
    totals = ["Test Files  1 failed (1)", f"Tests  {len(failing)} failed | 9 passed (300)"]
    timings = ["   Start at  17:06:30", f"   Duration  665ms ({'transform 55ms, ' * 5})"]
    return [*lines, *(f" {total}" for total in totals), *timings], totals


def go(failing):
    lines = ["# shop/b [shop/b.test]", "b/b_test.go:3:27: undefined: missing", "=== RUN   TestSum"]
    for n in CASES:
        lines += [f"=== RUN   TestSum/case_{n}", *["    a_test.go:5: the cause"] * (n in failing)]
    lines.append("--- FAIL: TestSum (0.00s)")
    lines += [f"    --- {'FAIL' if n in failing else 'SKIP'}: TestSum/case_{n} (0s)" for n in CASES]
    totals = ["FAIL\tshop/a\t0.003s", "FAIL\tshop/b [build failed]"]
    return [*lines, "FAIL", *totals, "FAIL"], [*totals, "b/b_test.go:3"]


def msbuild(failing):
    def said(n):
        what = "error CS0103: the cause" if n in failing else "warning CS8618: may be null"
        return f"C:\\My Shop\\case_{n}.cs(1,54): {what} [C:\\My Shop\\Shop.csproj]"

    totals = ["Build FAILED.", f"{len(failing)} Error(s)"]
    lines = [*(f"     1>{said(n)}" for n in CASES), "", totals[0], "", "       (Compile target) ->"]
    lines += [*(f"         {said(n)}" for n in CASES), "", f"    {totals[1]}"]
    return [*lines, "", "Time Elapsed 00:00:01.96"], totals


def dotnet_test(failing):
    lines = []
    for n in CASES:
        lines.append(f"  {'Failed' if n in failing else 'Passed'} Shop.Cart.case_{n} [< 1 ms]")
        lines += ["  Error Message:", "   the cause", "  Stack Trace:", "     at A()"] * (
            n in failing
        )
    totals = [f"Failed!  - Failed: {len(failing)}, Passed: 9, Skipped: 0, Total: 300"]
    return [*lines, "", *totals], totals


@pytest.mark.parametrize("count", [1, 3, 40])
@pytest.mark.parametrize("runner", [mocha, vitest, go, msbuild, dotnet_test])
def test_each_failure_is_named_once_beside_the_totals(keep, runner, count):
    failing = list(CASES)[-1:0:-7][:count][::-1]
    lines, totals = runner(failing)
    digest = keep("\n".join(lines)).text
    told = digest.partition("\nTotals")[2]
    assert [told.count(f"case_{n}") for n in failing] == [1] * count
    assert all(total in told for total in totals)
    assert f"Failures ({count + (runner is go)}):" in digest
    assert "the cause" in digest


@pytest.mark.parametrize("runner", [mocha, vitest, go, msbuild])
def test_failures_too_many_to_name_are_counted(keep, runner):
    lines, totals = runner(list(CASES))
    digest = keep("\n".join(lines)).text
    assert all(total in digest for total in totals)
    assert "300× like" in digest


def test_msbuilds_summary_does_not_double_a_count(keep):
    kept = keep("\n".join(msbuild([100, 101])[0]))
    assert kept.column("count(*)", "records WHERE level = 'error'") == [2]


def test_a_panic_is_the_cause_of_its_go_test(keep):
    kept = keep(
        "--- FAIL: TestA (0.00s)\npanic: nil map\n\ngoroutine 18 [running]:\n"
        "panic({0x55a7a0?})\n\t/go/panic.go:860 +0x13a\n"
        "created by testing.(*T).Run in goroutine 1\nFAIL\tshop/c\t0.005s\n"
    )
    assert kept.rows("SELECT test, cause FROM records") == [
        ("TestA", "panic: nil map"),
        (None, None),
    ]


def test_a_numbered_list_alone_is_no_test_run(keep):
    assert keep("Steps:\n\n  1) build\n  2) ship\n", format="log").column("DISTINCT kind") == [
        "line"
    ]


@pytest.mark.parametrize(
    ("line", "level"),
    [
        ("[Tue Mar 04 10:01:00 2025] [error] gone", "error"),
        ("[Tue Mar 04 10:01:00.123456 2025] [core:crit] [pid 7] gone", "crit"),
        ("2025/03/04 10:00:00 [emerg] 7#7: gone", "emerg"),
        ("03-04 10:00:01.000  1702  1820 E Cart: INFO is gone", "error"),
        ("03-04 10:00:01.000 W/Cart( 1702): gone", "warning"),
        ("E/Cart    ( 1702): gone", "error"),
        ("250304 100001 7 ERROR store.Node: gone", "ERROR"),
        ("25/03/04 10:00:00 WARN storage.Block: gone", "WARN"),
        ("E0304 10:00:00.123456       1 pod.go:12] gone", "error"),
        ("04-Mar-2025 10:00:00.123 SEVERE [main] gone", "SEVERE"),
        ("[10:00:00 WRN] gone", "WRN"),
        ("2025-03-04 10:00:00.1234|Error|Cart|gone", "Error"),
        ("2025-03-04T10:00:00.000Z\terror\tcart.go:1\tgone", "error"),
        ("2025-03-04 10:00:00, Info                  CBS    gone", "Info"),
        ("2025-03-04 10:00:00.000 UTC [7] LOG:  gone", "LOG"),
        ("E, [2025-03-04T10:00:00.000000 #7] ERROR -- : gone", "ERROR"),
        ("web-1  | 2025-03-04 10:00:00,000 - cart - WARNING - gone", "WARNING"),
        ("api.log.1 2025-03-04 10:00:00.008 25746 INFO nova.api gone", "INFO"),
        ("fail: Microsoft.AspNetCore.Server[13]", "fail"),
        ("Mar  4 10:00:00 host app[7]: <warn> gone", "warn"),
        ("10:00:00 Trace complete", None),
        ("the build printed no ERROR at all", None),
    ],
)
def test_a_log_has_its_level(keep, line, level):
    kept = keep(f"INFO: up\n{line}\n", format="log")
    assert kept.column("level")[1] == level


LINES = [
    line for run in (mocha, vitest, go, msbuild) for line in run([100])[0] if "case_" not in line
]
LINES += [
    line for run in (mocha, vitest, go, dotnet_test) for line in run([100])[0] if "_100" in line
]
LINES += ["panic: no", "goroutine 1 [running]:", "Traceback (most recent call last):", "10:00:00 a"]


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(LINES), max_size=20))
def test_any_mix_of_runners_loses_no_line(lines):
    records = list(read_log(lines, lines))
    assert "\n".join(record.text for record in records).split() == "\n".join(lines).split()
    assert all(lines[record.line - 1].strip() in record.text for record in records)
