import pytest

from ctxd import graph
from ctxd.survey.impact import impact_of

CASES = {
    "jest": (
        """
        #- a.ts
        export function fee() {}
        #- a.test.ts
        import { fee } from "./a"
        it("takes a fee", () => { fee() })
        """,
        ["a.test.ts"],
    ),
    "playwright": (
        """
        #- a.ts
        export function fee() {}
        #- e2e/fixtures.ts
        import { test as base } from "@playwright/test"
        export const test = base.extend({})
        #- e2e/a.spec.ts
        import { fee } from "../a"
        import { test } from "./fixtures"
        test("takes a fee", () => { fee() })
        """,
        ["e2e/a.spec.ts"],
    ),
    "cypress": (
        """
        #- a.ts
        export function fee() {}
        #- a.cy.ts
        import { fee } from "./a"
        it("takes a fee", () => { fee() })
        """,
        ["--spec", "a.cy.ts"],
    ),
    "go": (
        """
        #- pay/a.go
        package pay
        func fee() {}
        #- pay/a_test.go
        package pay
        func TestFee(t *testing.T) { fee() }
        """,
        ["./pay", "-run=^(TestFee)$"],
    ),
    "cargo": (
        """
        #- src/lib.rs
        fn fee() {}
        mod tests {
            #[test]
            fn charges() { super::fee() }
        }
        """,
        ["--", "charges"],
    ),
    "maven": (
        """
        #- pom.xml
        <project/>
        #- Pay.java
        class Pay { static void fee() {} }
        #- PayTest.java
        class PayTest {
            @Test void charges() { Pay.fee(); }
        }
        """,
        ["-Dtest=PayTest#charges", "-Dsurefire.failIfNoSpecifiedTests=false"],
    ),
}


@pytest.mark.parametrize("runner", CASES)
def test_each_runner_gets_its_own_arguments(open_project, runner):
    files, expected = CASES[runner]
    with open_project(files).snapshot() as snapshot:
        resolver = graph.resolver(snapshot)
        assert impact_of(snapshot, resolver, *resolver.find("fee")).runners == {runner: expected}


def test_specs_for_a_browser_are_printed_only_on_request(tree, cli):
    tree.add(CASES["playwright"][0])
    usual = cli("impact", "fee", "--tests")
    assert not usual.stdout and "--runner playwright" in usual.stderr
    assert cli("impact", "fee", "--tests", "--runner", "playwright").stdout == "e2e/a.spec.ts\n"
