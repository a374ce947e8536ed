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
