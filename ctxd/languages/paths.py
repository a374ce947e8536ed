"""What a file's path says about it."""

import re
from functools import lru_cache

_TEST = re.compile(
    r"""(?x)
      (?:^|/) (?i: tests? | __tests__ | specs? | testdata | e2e ) /
    | (?:^|/) (?i: tests[_-]\w+ | \w+[_-]tests | test[_-](?:e2e|unit|integration) ) /
    | (?:^|/) (?: test_[^/]* | tests? | conftest ) \.\w+$
    | (?: [._-](?:tests?|spec) | \.cy | [a-z0-9](?:Tests?|Spec) ) \.\w+$
    """
)


@lru_cache(maxsize=4096)  # a common name is in thousands of files, and each is asked about
def is_test(path: str) -> bool:
    return _TEST.search(path) is not None
