"""What lies below a table's root and is not the table's."""

import posixpath
import re
from collections.abc import Iterable

# What makes a directory a table, by what lies in it. Each group is named after a kind.
_MARK = re.compile(
    r"(?:(.+)/)?(?:(?P<delta>_delta_log)|(?P<hudi>\.hoodie)|(?P<stream>_spark_metadata)"
    r"|(?P<iceberg>metadata/[^/]*\.metadata\.json[^/]*))(?:/.*)?",
    re.DOTALL,
)


class Neighbours:
    """Works on paths relative to the root."""

    def __init__(self, listing: Iterable[str]) -> None:
        marks = [match for path in listing if (match := _MARK.fullmatch(path))]
        #: The kinds of table that have the root itself.
        self.at_root = {match.lastgroup for match in marks if not match[1]}
        self._below = {match[1] for match in marks if match[1]}

    def is_foreign(self, path: str) -> bool:
        """True for a hidden name at any depth, and for anything inside another table."""
        *directories, name = path.split("/")
        names = [name, *(each for each in directories if "=" not in each)]
        if any(each.startswith(("_", ".")) for each in names):
            return True
        while path := posixpath.dirname(path):
            if path in self._below:
                return True
        return False
